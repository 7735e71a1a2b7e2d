// Union-find: on the device within a rank, and then on the host for what spans ranks. A component's
// root is always its least member, so the result does not depend on the order of the threads.

#include "sparse/components.hpp"

#include <map>
#include <set>

#include "runtime/loops.hpp"

namespace flow3d {
namespace kernels {

struct Forest {
  int* parent;

  /// Halves the path on its way. A racing thread may undo that, but only to another ancestor.
  KOKKOS_FUNCTION int root(int i) const {
    volatile int* up = parent;
    for (int above = up[i]; above != i; above = up[i]) {
      const int next = up[above];
      if (next == above) return above;
      up[i] = next;
      i = next;
    }
    return i;
  }

  KOKKOS_FUNCTION void join(int i, int j) const {
    for (i = root(i), j = root(j); i != j; i = root(i), j = root(j)) {
      const int later = i > j ? i : j;
      if (Kokkos::atomic_compare_exchange(parent + later, later, i + j - later) == later) return;
    }
  }
};

Array<int> find_components(const Matrix& A, bool symmetric, Arena& arena) {
  const int rows = A.rows.owned();
  const int* offsets = A.offsets.data();
  const int* columns = A.columns.data();
  const double* values = A.values.data();
  Array<int> parents = arena.take<int>(rows);
  const Forest forest{parents.data()};

  // On a grid this joins nearly all, without an atomic.
  for_each(
      "components::start", rows, KOKKOS_LAMBDA(int i) {
        int k = offsets[i];
        while (k < offsets[i + 1] && !(columns[k] < i && values[k] != 0)) ++k;
        forest.parent[i] = k < offsets[i + 1] ? columns[k] : i;
      });
  for_each(
      "components::shorten", rows, KOKKOS_LAMBDA(int i) { forest.parent[i] = forest.root(i); });
  for_each(
      "components::join", rows, KOKKOS_LAMBDA(int i) {
        const int own = forest.parent[i];
        for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
          const int j = columns[k];
          if (j >= (symmetric ? i : rows) || forest.parent[j] == own) continue;
          if (values[k] != 0) forest.join(i, j);
        }
      });
  return parents;
}

/// Labels the rows by this rank's entries alone, and returns how many components stay closed.
double label(const Array<int>& parents, const Survey& survey, Trait trait, const Vector& labels,
             Arena& arena) {
  const int rows = survey.rows.owned();
  const Forest forest{parents.data()};
  const Traits* traits = survey.traits.data();
  const auto first = static_cast<double>(survey.rows.first());
  const Array<std::uint8_t> open_roots = arena.take<std::uint8_t>(rows);
  std::uint8_t* open = open_roots.data();
  double* label = labels.data();
  for_each(
      "components::close", rows, KOKKOS_LAMBDA(int i) { open[i] = 0; });
  for_each(
      "components::open", rows, KOKKOS_LAMBDA(int i) {
        if ((traits[i] & bit(trait)) == 0) open[forest.root(i)] = 1;
      });
  return sum_over<1>(
      "components::label", rows, arena, KOKKOS_LAMBDA(int i, Sums<1>& closed) {
        const int root = forest.root(i);
        label[i] = open[root] != 0 ? static_cast<double>(open_row) : first + root;
        closed[0] += root == i && open[root] == 0 ? 1 : 0;
      })[0];
}

}  // namespace kernels

namespace {

struct Link {
  GlobalIndex a, b;
};

/// The pairs of labels that entries between ranks join, from all ranks.
std::vector<Link> link_ranks(const Matrix& A, const Survey& survey, const ConstVector& labels,
                             Arena& arena) {
  if (A.rows.ranks() == 1) return {};
  std::vector<int> ends;
  for (const Entry& entry : survey.crossings) {
    if (entry.value == 0) continue;
    ends.insert(ends.end(), {static_cast<int>(entry.row), static_cast<int>(entry.column)});
  }
  const Vector at_ends = arena.take<double>(ends.size());
  gather(A.halo->extend(labels), arena.take_copy(ends), at_ends);

  const std::vector<double> label = to_host(at_ends);
  std::set<std::pair<GlobalIndex, GlobalIndex>> distinct;
  for (std::size_t k = 0; k < label.size(); k += 2) distinct.emplace(label[k], label[k + 1]);
  std::vector<Link> links;
  links.reserve(distinct.size());
  for (const auto& [a, b] : distinct) links.push_back({a, b});
  return all_gather(A.comm(), links).items;
}

/// The new label of each one that changes.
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

std::optional<std::vector<GlobalIndex>> label_closed_rows(const Matrix& A, const Survey& survey,
                                                          Trait trait, Arena& arena) {
  if (!survey.any(trait)) return std::nullopt;
  const Vector labels = arena.take<double>(A.rows.owned());
  const Array<int> parents = kernels::find_components(A, !survey.any(Trait::unsymmetric), arena);
  const double pieces = global_sum(A.comm(), kernels::label(parents, survey, trait, labels, arena));
  if (pieces == 0) return std::nullopt;

  const std::map<GlobalIndex, GlobalIndex> merged = merge(link_ranks(A, survey, labels, arena));
  if (static_cast<double>(merged.size()) == pieces) return std::nullopt;  // None is left a root.

  std::vector<GlobalIndex> result;
  for (const double label : to_host(labels)) {
    const auto changed = merged.find(static_cast<GlobalIndex>(label));
    result.push_back(changed != merged.end() ? changed->second : static_cast<GlobalIndex>(label));
  }
  return result;
}

}  // namespace flow3d
