// Building the hierarchy, and taking new values into it.

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/collective.hpp"
#include "solvers/multigrid/coarse_solve.hpp"
#include "solvers/multigrid/multigrid.hpp"

namespace flow3d::multigrid {
namespace {

/// A level this small is not worth its messages, and is copied whole to every rank. Each rank
/// then repeats the work on it, which costs a CPU far more than a GPU.
constexpr GlobalIndex largest_replica = config::has_gpu ? 20'000 : 2'000;

GlobalIndex total_nodes(const Level& level) { return level.A.distribution().total(); }
bool is_distributed(const Level& level) { return level.A.distribution().ranks() > 1; }

bool is_symmetric_stencil(const Level& level) {
  const Stencil* stencil = std::get_if<Stencil>(&level.A.edges);
  return stencil != nullptr && stencil->symmetric;
}

/// On a CPU the inverse costs its entries, which should not outnumber the rows of the finest level.
int largest_coarsest(const Level& finest) {
  if constexpr (config::has_gpu) return largest_inverse(limits());
  return static_cast<int>(std::clamp(std::sqrt(total_nodes(finest)), 100.0, 400.0));
}

bool should_replicate(const Level& level) {
  return is_distributed(level) && total_nodes(level) <= largest_replica;
}

/// A coarse level that has come as CSR.
LevelMatrix level_from(const Matrix& A, Arena& arena) {
  LevelMatrix level = take_pattern(A, Format::sliced_ell, arena);
  take_values(A, 1, level, arena);
  return level;
}

/// A W-cycle doubles the cost of all levels below, so a level gets one only if it is much smaller
/// than the one above. The first two always gain by it; small ones below cost more in launches than
/// they gain.
Role choose_role(const std::vector<Level>& finer, GlobalIndex nodes) {
  const auto is_copied = [](const Level& level) { return level.role == Role::replicated; };
  const auto depth = finer.size() - std::count_if(finer.begin(), finer.end(), is_copied);
  const bool gains = depth <= 2 || nodes >= 20'000;
  return gains && 3 * nodes <= total_nodes(finer.back()) ? Role::w_cycle : Role::v_cycle;
}

/// The border's part of the Galerkin product.
void sum_border(const LevelMatrix& fine, const LevelMatrix& coarse) {
  sum_sources(fine.space, coarse.border, 1.0F, fine.border.t, coarse.row_sum);
}

LevelMatrix coarse_matrix(const LevelMatrix& fine, const Coarsening& coarsening, Arena& arena) {
  const Aggregates& aggregates = coarsening.aggregates;
  if (aggregates.span_ranks())
    return level_from(galerkin_across_ranks(fine, aggregates, arena), arena);
  LevelMatrix coarse{fine.space, aggregates.count, coarsening.edges,
                     coarsen(fine.space, fine.border, aggregates.of, aggregates.count, arena),
                     coarsening.row_sum};
  sum_border(fine, coarse);
  return coarse;
}

/// In a graph such as a social network, few neighbours share a neighbour. Aggregates then keep most
/// edges, so more levels would cost ever more. Nor are they needed, since smoothing mixes it fast.
bool is_expander(const LevelMatrix& fine, const LevelMatrix& coarse) {
  constexpr int few_edges = 16;
  const GlobalIndex edges = count_edges(coarse);
  return edges > few_edges * coarse.distribution().total() && 10 * edges > 7 * count_edges(fine);
}

}  // namespace

void Multigrid::setup() {
  const device::Region region("multigrid::setup");
  status_ = SetupStatus::not_set_up;
  visit_to_finest_ = {};
  levels_.clear();
  inverse_ = {};
  scale_ = choose_scale(A_, arena_);
  LevelMatrix finest = take_pattern(A_, options_.format, arena_);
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
    should_replicate(levels_.back()) ? add_replica() : add_coarser_level();
    if (status_ == SetupStatus::no_coarsening) return;
  }
  complete_hierarchy();
  status_ = SetupStatus::ready;
}

void Multigrid::refresh() {
  if (status_ != SetupStatus::ready) return setup();
  const device::Region region("multigrid::refresh");
  const bool was_symmetric = is_symmetric_stencil(levels_.front());
  status_ = take_values(A_, scale_, levels_.front().A, arena_);
  if (status_ != SetupStatus::ready) return;
  if (!has_drifted(levels_.front(), arena_)) {
    if (is_symmetric_stencil(levels_.front()) != was_symmetric) record_visit();
    return;
  }

  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    setup_smoother(level);
    if (depth + 1 == levels_.size()) break;
    LevelMatrix& next = levels_[depth + 1].A;
    if (level.role == Role::replicated) {
      take_values(replicate(level.A, arena_), 1, next, arena_);
    } else if (level.aggregates.span_ranks()) {
      take_values(galerkin_across_ranks(level.A, level.aggregates, arena_), 1, next, arena_);
    } else {
      galerkin_product(A_.space, level.A.edges, level.A.row_sum, level.aggregates,
                       std::get<SlicedEll>(next.edges), next.row_sum);
      sum_border(level.A, next);
    }
  }
  inverse_ = {};
  inverse_ = invert(levels_.back().A, arena_);
  record_visit();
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
  const int longest_row =
      std::max(128, 8 * static_cast<int>(A_.values.size() / std::max(A_.rows.owned(), 1)));
  Coarsening coarsening;
  GlobalIndex aggregates = 0;
  const auto coarsen_by = [&](Matching matching, bool across_ranks) {
    const CoarseningOptions options{matching, is_distributed(fine) ? 0 : small, unsymmetric_,
                                    longest_row};
    coarsening = {};  // To free its memory first.
    if (across_ranks) {
      coarsening.aggregates = aggregate_across_ranks(fine.A, options, arena_);
    } else {
      coarsening = coarsen(fine.A, options, arena_);
    }
    aggregates = global_sum(fine.A.distribution().comm, GlobalIndex{coarsening.aggregates.count});
  };
  const auto keeps_over = [&](int percent) {
    return 100 * aggregates > percent * nodes && aggregates > small;
  };

  // Weak pairs within a rank would harm, where the strong edges lead to other ranks.
  coarsen_by(Matching::strong, false);
  if (keeps_over(40) && is_distributed(fine)) coarsen_by(Matching::strong, true);
  if (keeps_over(75)) coarsen_by(Matching::any_pair, is_distributed(fine));
  if (keeps_over(90) && levels_.size() == 1) {
    status_ = SetupStatus::no_coarsening;
    return;
  }

  LevelMatrix coarse = coarse_matrix(fine.A, coarsening, arena_);
  if (keeps_over(90) || (levels_.size() > 1 && aggregates > small && is_expander(fine.A, coarse))) {
    coarsen_by(Matching::none, false);
    coarse = coarse_matrix(fine.A, coarsening, arena_);
  }
  fine.aggregates = coarsening.aggregates;
  add_level(std::move(coarse), choose_role(levels_, aggregates));
}

void Multigrid::add_replica() {
  LevelMatrix replica = level_from(replicate(levels_.back().A, arena_), arena_);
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
  record_visit();  // The device is still busy with the inverse.
}

std::string Multigrid::unsupported_reason() const {
  switch (status_) {
    case SetupStatus::ready: return "";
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
    visits *= level.role == Role::w_cycle ? 2 : 1;

    MPI_Comm comm = A.distribution().comm;
    const Halo& halo = *A.border.halo;
    sizes.push_back({A.distribution().total(), count_edges(A), visits, A.distribution().ranks(),
                     global_max(comm, halo.messages()),
                     global_max(comm, static_cast<int>(halo.exported().size()))});
  }
  return sizes;
}

}  // namespace flow3d::multigrid
