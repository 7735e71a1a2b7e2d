// Building the hierarchy, and taking new values into it.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/collective.hpp"
#include "solvers/multigrid/coarse_solve.hpp"
#include "solvers/multigrid/multigrid.hpp"

namespace flow3d::multigrid {
namespace {

/// A level this small is not worth its messages, and is copied whole to every rank.
constexpr GlobalIndex largest_replica = 20'000;

/// Pairs never span ranks, so on many ranks coarsening slows down before a level is that small.
constexpr GlobalIndex largest_replica_if_slow = 1'000'000;

GlobalIndex total_nodes(const Level& level) { return level.A.distribution().total(); }
bool is_distributed(const Level& level) { return level.A.distribution().ranks() > 1; }

/// On a CPU the inverse costs its entries, which should not outnumber the rows of the finest level.
int largest_coarsest(const Level& finest) {
  if constexpr (config::has_gpu) return largest_inverse(limits());
  return static_cast<int>(std::clamp(std::sqrt(total_nodes(finest)), 100.0, 400.0));
}

bool should_replicate(const std::vector<Level>& levels) {
  const GlobalIndex nodes = total_nodes(levels.back());
  const bool slow = levels.size() > 1 && 2 * nodes > total_nodes(levels[levels.size() - 2]);
  return is_distributed(levels.back()) &&
         nodes <= (slow ? largest_replica_if_slow : largest_replica);
}

/// A W-cycle doubles the cost of all levels below, so a level gets one only if it is much smaller
/// than the one above. The first two always gain by it; small ones below cost more in launches than
/// they gain.
Role choose_role(const std::vector<Level>& finer, GlobalIndex nodes) {
  const bool gains = finer.size() <= 2 || nodes >= 20'000;
  return gains && 3 * nodes <= total_nodes(finer.back()) ? Role::w_cycle : Role::v_cycle;
}

/// The border's part of the Galerkin product.
void sum_border(const LevelMatrix& fine, const LevelMatrix& coarse) {
  sum_sources(fine.space, coarse.border, 1.0F, fine.border.t, coarse.row_sum);
}

}  // namespace

void Multigrid::setup() {
  const device::Region region("multigrid::setup");
  status_ = SetupStatus::not_set_up;
  levels_.clear();
  inverse_ = {};
  scale_ = choose_scale(A_, arena_);
  const bool replicated_at_once = A_.rows.ranks() > 1 && A_.rows.total() <= largest_replica;
  LevelMatrix finest =
      take_pattern(A_, replicated_at_once ? Format::sliced_ell : options_.format, arena_);
  if (const SetupStatus fault = take_values(A_, scale_, finest, arena_);
      fault != SetupStatus::ready) {
    status_ = fault;
    return;
  }
  unsymmetric_ = options_.may_be_unsymmetric && is_unsymmetric(finest, arena_);
  add_level(std::move(finest), Role::finest);

  while (is_distributed(levels_.back()) ||
         total_nodes(levels_.back()) > largest_coarsest(levels_.front())) {
    const device::Region coarsening("multigrid::coarsen level",
                                    static_cast<int>(levels_.size()) - 1);
    should_replicate(levels_) ? add_replica() : add_coarser_level();
    if (status_ == SetupStatus::no_coarsening) return;
  }
  complete_hierarchy();
  status_ = SetupStatus::ready;
}

void Multigrid::refresh() {
  if (status_ != SetupStatus::ready) return setup();
  const device::Region region("multigrid::refresh");
  status_ = take_values(A_, scale_, levels_.front().A, arena_);
  if (status_ != SetupStatus::ready || !has_drifted(levels_.front(), arena_)) return;

  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    setup_smoother(level);
    if (depth + 1 == levels_.size()) break;
    LevelMatrix& next = levels_[depth + 1].A;
    if (level.role == Role::replicated) {
      take_values(replicate(level.A, arena_), 1, next, arena_);
    } else {
      galerkin_product(A_.space, level.A.edges, level.A.row_sum, level.aggregates,
                       std::get<SlicedEll>(next.edges), next.row_sum);
      sum_border(level.A, next);
    }
  }
  inverse_ = {};
  inverse_ = invert(levels_.back().A, arena_);
}

void Multigrid::add_level(LevelMatrix A, Role role) {
  Level& level = levels_.emplace_back();
  level.A = std::move(A);
  level.role = role;
}

void Multigrid::add_coarser_level() {
  Level& fine = levels_.back();
  const GlobalIndex nodes = total_nodes(fine);
  const int small = largest_coarsest(levels_.front());
  Coarsening coarsening;
  GlobalIndex aggregates = 0;
  const auto coarsen_by = [&](Matching matching) {
    coarsening = {};  // To free its memory first.
    coarsening =
        coarsen(fine.A, {matching, is_distributed(fine) ? 0 : small, unsymmetric_}, arena_);
    aggregates = global_sum(fine.A.distribution().comm, GlobalIndex{coarsening.aggregates.count});
  };
  const auto keeps_over = [&](int percent) {
    return 100 * aggregates > percent * nodes && aggregates > small;
  };

  coarsen_by(Matching::strong);
  if (keeps_over(75)) coarsen_by(Matching::any_pair);
  if (keeps_over(90) && (!is_distributed(fine) || nodes > largest_replica_if_slow)) {
    if (levels_.size() == 1) {
      status_ = SetupStatus::no_coarsening;
      return;
    }
    coarsen_by(Matching::none);
  }

  fine.aggregates = coarsening.aggregates;
  const int count = fine.aggregates.count;
  LevelMatrix coarse{A_.space, count, coarsening.edges,
                     coarsen(A_.space, fine.A.border, fine.aggregates.of, count, arena_),
                     coarsening.row_sum};
  sum_border(fine.A, coarse);
  add_level(std::move(coarse), choose_role(levels_, aggregates));
}

void Multigrid::add_replica() {
  const Matrix whole = replicate(levels_.back().A, arena_);
  LevelMatrix replica = take_pattern(whole, Format::sliced_ell, arena_);
  take_values(whole, 1, replica, arena_);
  const Role role = levels_.back().role;  // The replica takes its place in the cycle.
  levels_.back().role = Role::replicated;
  add_level(std::move(replica), role);
}

void Multigrid::complete_hierarchy() {
  levels_.back().role = Role::coarsest;
  inverse_ = invert(levels_.back().A, arena_);

  // Last, so that these fill the holes that matching has left in the arena.
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    const LevelMatrix& A = level->A;
    level->diagonal = arena_.take<float>("multigrid::diagonal", A.nodes);
    level->y = arena_.take<float>("multigrid::y", A.nodes);
    level->x = arena_.take<float>("multigrid::x", A.nodes);
    level->work = arena_.take<float>("multigrid::work", A.nodes);
    // A replicated level's z is its own part of the replica's, which this loop has just made.
    level->z = level->role == Role::replicated
                   ? std::prev(level)->z.slice(A.distribution().first(), A.nodes)
                   : arena_.take<float>("multigrid::z", A.nodes);
    setup_smoother(*level);
  }
}

std::string Multigrid::unsupported_reason() const {
  switch (status_) {
    case SetupStatus::ready: return "";
    case SetupStatus::positive_couplings: return "it has large positive entries off the diagonal";
    case SetupStatus::out_of_range: return "its diagonal spans more than single precision can";
    case SetupStatus::bad_diagonal:
      return "a diagonal entry is not positive, or an entry is not finite";
    case SetupStatus::no_coarsening: return "its rows do not pair up";
    default: return "it has not been set up";
  }
}

std::vector<LevelSize> Multigrid::levels() const {
  std::vector<LevelSize> sizes;
  int visits = 1;
  for (const Level& level : levels_) {
    const LevelMatrix& A = level.A;
    GlobalIndex edges = GlobalIndex{A.nodes} * Stencil::arms;
    if (const SlicedEll* stored = std::get_if<SlicedEll>(&A.edges)) {
      const std::vector<int> lengths = to_host(stored->lengths);
      edges = std::accumulate(lengths.begin(), lengths.end(), GlobalIndex{0});
    }
    edges += static_cast<GlobalIndex>(A.border.links.size());
    visits *= level.role == Role::w_cycle ? 2 : 1;

    MPI_Comm comm = A.distribution().comm;
    const Halo& halo = *A.border.halo;
    sizes.push_back({A.distribution().total(), global_sum(comm, edges), visits,
                     A.distribution().ranks(), global_max(comm, halo.messages()),
                     global_max(comm, static_cast<int>(halo.exported().size()))});
  }
  return sizes;
}

}  // namespace flow3d::multigrid
