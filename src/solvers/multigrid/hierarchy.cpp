// Setup and refresh.

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/collective.hpp"
#include "solvers/multigrid/border_kernels.hpp"
#include "solvers/multigrid/dense.hpp"
#include "solvers/multigrid/multigrid.hpp"
#include "solvers/multigrid/replica.hpp"

namespace flow3d::multigrid {
namespace {

constexpr GlobalIndex largest_replica = 20'000;

/// Pairs never span ranks, so on many ranks coarsening slows down before a level is that small.
constexpr GlobalIndex largest_replica_if_slow = 1'000'000;

GlobalIndex total_nodes(const Level& level) { return level.A.distribution().total(); }
bool is_shared(const Level& level) { return level.A.distribution().ranks() > 1; }

/// On a CPU the inverse costs its entries, which should not outnumber the rows of the finest level.
int largest_dense(const Level& finest) {
  if constexpr (config::has_gpu) return largest_inverse(limits());
  return static_cast<int>(std::clamp(std::sqrt(total_nodes(finest)), 100.0, 400.0));
}

bool should_replicate(const std::vector<Level>& levels) {
  const GlobalIndex nodes = total_nodes(levels.back());
  const bool slow = levels.size() > 1 && 2 * nodes > total_nodes(levels[levels.size() - 2]);
  return is_shared(levels.back()) && nodes <= (slow ? largest_replica_if_slow : largest_replica);
}

/// A second visit doubles the cost of all levels below, so a level gets one only if it is much
/// smaller than the one above. The first two always gain by it; small ones below cost more in
/// launches than they gain.
Role choose_role(const std::vector<Level>& finer, GlobalIndex nodes) {
  const bool gains = finer.size() <= 2 || nodes >= 20'000;
  return gains && 3 * nodes <= total_nodes(finer.back()) ? Role::visited_twice : Role::visited_once;
}

void sum_border(const Level& fine, const Network& coarse) {
  sum_sources(coarse.border, 1.0F, fine.A.border.t.data(), coarse.leak);
}

}  // namespace

void Multigrid::setup(const Options& options) {
  options_ = options;
  levels_.clear();
  inverse_ = {};
  scale_ = choose_scale(A_, arena_);
  const bool replicated_at_once = A_.rows.ranks() > 1 && A_.rows.total() <= largest_replica;
  Network finest = make_network(A_, replicated_at_once ? Format::graph : options.format, arena_);
  objection_ = take_values(A_, scale_, finest, arena_);
  if (!objection_.empty()) return;

  unsymmetric_ = options.may_be_unsymmetric && is_unsymmetric(finest, arena_);
  add_level(std::move(finest), Role::finest);
  complete_hierarchy();
}

void Multigrid::refresh() {
  if (!objection_.empty()) return setup(options_);
  objection_ = take_values(A_, scale_, levels_.front().A, arena_);
  if (!objection_.empty() || !has_drifted(levels_.front(), arena_)) return;

  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    find_diagonal(level);
    if (depth + 1 == levels_.size()) break;
    Network& next = levels_[depth + 1].A;
    if (level.role == Role::replicated) {
      take_values(replicate(level.A, arena_), 1, next, arena_);
    } else {
      contract(level.A.edges, level.A.leak, level.aggregates, std::get<Graph>(next.edges),
               next.leak);
      sum_border(level, next);
    }
  }
  inverse_ = {};
  inverse_ = invert(levels_.back().A, arena_);
}

void Multigrid::complete_hierarchy() {
  const int dense = largest_dense(levels_.front());
  while (is_shared(levels_.back()) || total_nodes(levels_.back()) > dense) {
    if (should_replicate(levels_)) {
      add_replica();
    } else {
      add_coarser_level();
    }
  }
  levels_.back().role = Role::inverted;
  inverse_ = invert(levels_.back().A, arena_);

  // Last, so that these fill the holes that matching has left.
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    const Network& A = level->A;
    level->diagonal = arena_.take<float>(A.nodes);
    level->y = arena_.take<float>(A.nodes);
    level->x = arena_.take<float>(A.nodes);
    level->work = arena_.take<float>(A.nodes);
    level->z = level->role == Role::replicated
                   ? std::prev(level)->z.slice(A.distribution().first(), A.nodes)
                   : arena_.take<float>(A.nodes);
    find_diagonal(*level);
  }
}

void Multigrid::add_level(Network A, Role role) {
  Level& level = levels_.emplace_back();
  level.A = std::move(A);
  level.role = role;
}

void Multigrid::add_coarser_level() {
  Level& fine = levels_.back();
  const GlobalIndex nodes = total_nodes(fine);
  const int dense = largest_dense(levels_.front());
  Coarsening coarsening;
  const auto try_with = [&](Matching matching) {
    matching.enough = is_shared(fine) ? 0 : dense;
    matching.unsymmetric = unsymmetric_;
    coarsening = {};
    coarsening = coarsen(fine.A, matching, arena_);
    return global_sum(fine.A.distribution().comm, GlobalIndex{coarsening.aggregates.count});
  };

  // If the level barely shrinks, any pair is better than none. If even that fails, the smoother is
  // left with all nodes.
  GlobalIndex aggregates = try_with({});
  const auto keeps_over = [&](int percent) {
    return 100 * aggregates > percent * nodes && aggregates > dense;
  };
  if (keeps_over(75)) aggregates = try_with({0});
  if (keeps_over(90) && (!is_shared(fine) || nodes > largest_replica_if_slow)) {
    if (levels_.size() == 1) objection_ = "its rows do not pair up";
    aggregates = try_with({0, 0});
  }

  fine.aggregates = coarsening.aggregates;
  const int count = fine.aggregates.count;
  Network coarse{count, coarsening.edges, coarsen(fine.A.border, fine.aggregates.of, count, arena_),
                 coarsening.leak};
  sum_border(fine, coarse);
  add_level(std::move(coarse), choose_role(levels_, aggregates));
}

void Multigrid::add_replica() {
  const Matrix whole = replicate(levels_.back().A, arena_);
  Network replica = make_network(whole, Format::graph, arena_);
  take_values(whole, 1, replica, arena_);
  add_level(std::move(replica), std::exchange(levels_.back().role, Role::replicated));
}

}  // namespace flow3d::multigrid
