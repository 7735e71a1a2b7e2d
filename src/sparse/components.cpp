// Union-find: on the device within a rank, and then on the host for what spans ranks. A component's
// root is always its least member, so the result does not depend on the order of the threads.

#include <map>
#include <set>

#include "runtime/sums.hpp"
#include "sparse/closed_regions.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d {
namespace kernels {

struct UnionFind {
  View<int> parent;

  /// Other threads change this while it is read.
  KOKKOS_FUNCTION volatile int& up(int i) const { return parent(i); }

  /// Halves the path on its way. A racing thread may undo that, but only to another ancestor.
  KOKKOS_FUNCTION int root(int i) const {
    for (int above = up(i); above != i; above = up(i)) {
      const int next = up(above);
      if (next == above) return above;
      up(i) = next;
      i = next;
    }
    return i;
  }

  KOKKOS_FUNCTION void join(int i, int j) const {
    for (i = root(i), j = root(j); i != j; i = root(i), j = root(j)) {
      const int later = i > j ? i : j;
      if (Kokkos::atomic_compare_exchange(&parent(later), later, i + j - later) == later) return;
    }
  }
};

Array<int> find_components(const Matrix& matrix, bool symmetric, Arena& arena) {
  const CsrView A(matrix);
  const Range rows = range(matrix.space, A.rows);
  Array<int> parents = arena.take<int>("components::parents", A.rows);
  const UnionFind sets{view(parents)};

  // Link each row to its first lower neighbour. On a grid that joins nearly all rows without
  // atomics.
  device::parallel_for(
      "components::start", rows, KOKKOS_LAMBDA(int i) {
        int k = A.begin(i);
        while (k < A.end(i) && !(A.columns(k) < i && A.values(k) != 0)) ++k;
        sets.parent(i) = k < A.end(i) ? A.columns(k) : i;
      });
  device::parallel_for(
      "components::shorten", rows, KOKKOS_LAMBDA(int i) { sets.parent(i) = sets.root(i); });
  device::parallel_for(
      "components::join", rows, KOKKOS_LAMBDA(int i) {
        const int own = sets.parent(i);
        for (int k = A.begin(i); k < A.end(i); ++k) {
          const int j = A.columns(k);
          if (j >= (symmetric ? i : A.rows) || sets.parent(j) == own) continue;
          if (A.values(k) != 0) sets.join(i, j);
        }
      });
  return parents;
}

/// Labels the rows by this rank's entries alone, and returns how many components stay closed.
double label(const Array<int>& parents, const RowStatistics& statistics, RowProperty property,
             const Vector& labels, Arena& arena) {
  const Space& space = statistics.space;
  const int rows = statistics.rows.owned();
  const UnionFind sets{view(parents)};
  const auto properties = view(statistics.properties);
  const auto first = static_cast<double>(statistics.rows.first());
  const Array<std::uint8_t> open_roots = arena.take<std::uint8_t>("components::open", rows);
  const auto open = view(open_roots);
  const auto label = view(labels);
  device::parallel_for(
      "components::close", range(space, rows), KOKKOS_LAMBDA(int i) { open(i) = 0; });
  device::parallel_for(
      "components::open", range(space, rows), KOKKOS_LAMBDA(int i) {
        if ((properties(i) & bit(property)) == 0) open(sets.root(i)) = 1;
      });
  return sum_over<1>(
      "components::label", space, rows, arena, KOKKOS_LAMBDA(int i, Sums<1>& closed) {
        const int root = sets.root(i);
        label(i) = open(root) != 0 ? static_cast<double>(open_row) : first + root;
        closed[0] += root == i && open(root) == 0 ? 1 : 0;
      })[0];
}

}  // namespace kernels

namespace {

struct Link {
  GlobalIndex a, b;
};

/// The pairs of labels that entries between ranks join, from all ranks.
std::vector<Link> link_ranks(const Matrix& A, const RowStatistics& statistics,
                             const ConstVector& labels, Arena& arena) {
  if (A.rows.ranks() == 1) return {};
  std::vector<int> ends;
  for (const Entry& entry : statistics.crossings) {
    if (entry.value == 0) continue;
    ends.insert(ends.end(), {static_cast<int>(entry.row), static_cast<int>(entry.column)});
  }
  const Vector at_ends = arena.take<double>("components::labels", ends.size());
  gather(A.space, A.halo->extend(A.space, labels), arena.take_copy("components::ends", ends),
         at_ends);

  const std::vector<double> label = to_host(at_ends);
  std::set<std::pair<GlobalIndex, GlobalIndex>> distinct;
  for (std::size_t k = 0; k < label.size(); k += 2) distinct.emplace(label[k], label[k + 1]);
  std::vector<Link> links;
  links.reserve(distinct.size());
  for (const auto& [a, b] : distinct) links.push_back({a, b});
  return all_gather(A.comm(), links).items;
}

/// Merges the linked labels, and returns a map from each label that changes to its new value.
std::map<GlobalIndex, GlobalIndex> merge(const std::vector<Link>& links) {
  std::map<GlobalIndex, GlobalIndex> parent;
  const auto root = [&](GlobalIndex label) {
    for (auto up = parent.find(label); up != parent.end(); up = parent.find(label)) {
      if (const auto next = parent.find(up->second); next != parent.end())
        up->second = next->second;
      label = up->second;
    }
    return label;
  };
  for (const Link& link : links) {
    const GlobalIndex a = root(link.a);
    const GlobalIndex b = root(link.b);
    if (a != b) parent[std::max(a, b)] = std::min(a, b);
  }
  for (auto& [label, above] : parent) above = root(above);
  return parent;
}

}  // namespace

std::optional<ClosedPieces> label_closed_rows(const Matrix& A, const RowStatistics& statistics,
                                              RowProperty property, Arena& arena) {
  if (!statistics.any(property)) return std::nullopt;
  const Vector labels = arena.take<double>("components::labels", A.rows.owned());
  const Array<int> parents =
      kernels::find_components(A, !statistics.any(RowProperty::unsymmetric), arena);
  const double pieces =
      global_sum(A.comm(), kernels::label(parents, statistics, property, labels, arena));
  if (pieces == 0) return std::nullopt;

  const std::map<GlobalIndex, GlobalIndex> merged = merge(link_ranks(A, statistics, labels, arena));
  if (static_cast<double>(merged.size()) == pieces) return std::nullopt;  // All joined open rows.
  return ClosedPieces{labels, merged};
}

}  // namespace flow3d
