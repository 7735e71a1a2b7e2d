// Building the hierarchy, and taking new values into it.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/collective.hpp"
#include "solvers/multigrid/candidate.hpp"
#include "solvers/multigrid/coarse_solve.hpp"
#include "solvers/multigrid/multigrid.hpp"

namespace flow3d::multigrid {
namespace {

/// On several ranks, messages bound the levels from this depth on, and so they get transfers.
constexpr std::size_t first_transfer = 3;

/// Below a transfer, ranks pool their rows until each has so many.
constexpr GlobalIndex least_rows = 500;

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

Aggregation each_node_alone(const Distribution& rows) {
  Aggregation all{rows, Numbers(rows.owned())};
  std::iota(all.of.begin(), all.of.end(), rows.first());
  return all;
}

/// A W-cycle doubles the cost of all levels below, so a level gets one only if it is much smaller
/// than the one above. The first two always gain by it. Small ones below cost more in launches than
/// they gain, and on several ranks all below cost more in messages. Collective.
Role choose_role(const std::vector<Level>& finer, const LevelMatrix& A) {
  const GlobalIndex nodes = A.distribution().total();
  const bool is_early = finer.size() < first_transfer;
  const bool is_small = 3 * nodes <= total_nodes(finer.back());
  if (!is_distributed(finer.back()))
    return is_small && (is_early || nodes >= 20'000) ? Role::w_cycle : Role::v_cycle;
  const auto edges = [](const LevelMatrix& level) {
    return static_cast<double>(count_edges(level));
  };
  const bool gains = is_early && (is_small || least_shrinkage * edges(A) <= edges(finer.back().A));
  return gains ? Role::w_cycle : Role::v_cycle;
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
  if constexpr (!config::has_gpu) {
    const SlicedEll* edges = std::get_if<SlicedEll>(&finest.edges);
    if (edges != nullptr && options_.format == Format::fastest && !A_.space.gpu_kernels)
      finest.diagonals = find_diagonals(A_.space, *edges, arena_);
  }
  unsymmetric_ = options_.may_be_unsymmetric && is_unsymmetric(finest, arena_);
  add_level(std::move(finest), Role::finest);

  const int small = largest_coarsest(levels_.front());
  while (count_owners(levels_.back().A.distribution()) > 1 || total_nodes(levels_.back()) > small) {
    const device::Region coarsening("multigrid::coarsen level",
                                    static_cast<int>(levels_.size()) - 1);
    if (total_nodes(levels_.back()) > small) {
      add_coarser_level();
    } else {
      add_transfer(each_node_alone(levels_.back().A.distribution()));
    }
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
    if (level.transfer) {
      next = setup_transfer(level, !unsymmetric_, arena_);
    } else if (level.aggregates.span_ranks()) {
      const Graph graph = graph_of(level.A);
      take_values(galerkin_product(graph, constant_interpolation(graph, level.aggregation)), next,
                  arena_);
    } else {
      galerkin_product(A_.space, level.A.edges, level.A.row_sum, level.aggregates,
                       std::get<SlicedEll>(next.edges), next.row_sum);
      sum_sources(A_.space, next.border, 1.0F, level.A.border.t, next.row_sum);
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
  const bool is_shared = is_distributed(fine);
  const bool gets_transfer = is_shared && levels_.size() > first_transfer;
  CandidateAggregates aggregates(
      fine.A, {Matching::strong, is_shared ? 0 : small, unsymmetric_, longest_row}, arena_);
  const auto keeps_over = [&](int percent) {
    return 100 * aggregates.count() > percent * nodes && aggregates.count() > small;
  };

  // Smoothed interpolation widens the rows, and only larger aggregates keep them from growing.
  const bool is_wide = gets_transfer && count_edges(fine.A) > 20 * nodes;
  const int width = is_wide ? 4 * usual_width : usual_width;
  if (!is_wide) aggregates.match_within_ranks(Matching::strong);

  // Weak pairs within a rank would harm, where the strong edges lead to other ranks.
  if (is_wide || (is_shared && keeps_over(40)))
    aggregates.match_across_ranks(Matching::strong, width);
  if (keeps_over(75) && is_shared) {
    aggregates.match_across_ranks(Matching::any_pair, width);
  } else if (keeps_over(75)) {
    aggregates.match_within_ranks(Matching::any_pair);
  }
  if (keeps_over(90) && levels_.size() == 1) {
    status_ = SetupStatus::no_coarsening;
    return;
  }
  if (keeps_over(90)) aggregates.match_within_ranks(Matching::none);
  if (gets_transfer) return add_transfer(aggregates.on_host());

  LevelMatrix coarse = aggregates.apply_to(fine);
  if (levels_.size() > 1 && aggregates.count() > small && is_expander(fine.A, coarse)) {
    aggregates.match_within_ranks(Matching::none);
    coarse = aggregates.apply_to(fine);
  }
  const Role role = choose_role(levels_, coarse);
  add_level(std::move(coarse), role);
}

void Multigrid::add_transfer(Aggregation aggregation) {
  Level& fine = levels_.back();
  const GlobalIndex nodes = aggregation.coarse.total();
  const bool is_last = nodes <= largest_coarsest(levels_.front());
  aggregation.coarse = agglomerate(aggregation.coarse, is_last ? nodes : least_rows);
  fine.aggregation = std::move(aggregation);
  fine.role = Role::v_cycle;
  add_smoother(fine);
  add_level(setup_transfer(fine, !unsymmetric_, arena_), Role::v_cycle);
}

void Multigrid::add_smoother(Level& level) {
  level.diagonal = arena_.take<float>("multigrid::diagonal", level.A.nodes);
  setup_smoother(level);
}

void Multigrid::complete_hierarchy() {
  levels_.back().role = Role::coarsest;
  inverse_ = invert(levels_.back().A, arena_);

  // Last, so that these fill the holes that matching has left in the arena.
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    const LevelMatrix& A = level->A;
    level->y = arena_.take<float>("multigrid::y", A.nodes);
    level->x = arena_.take<float>("multigrid::x", A.nodes);
    level->work = arena_.take<float>("multigrid::work", A.nodes);
    level->z = arena_.take<float>("multigrid::z", A.nodes);
    if (!level->transfer) add_smoother(*level);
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
    const Halo& halo = level.transfer ? *level.transfer->fine.halo : *A.border.halo;
    sizes.push_back({A.distribution().total(), count_edges(A), visits,
                     count_owners(A.distribution()), global_max(comm, halo.messages()),
                     global_max(comm, static_cast<int>(halo.exported().size()))});
  }
  return sizes;
}

}  // namespace flow3d::multigrid
