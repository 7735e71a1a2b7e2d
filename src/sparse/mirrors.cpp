#include "sparse/mirrors.hpp"

#include <algorithm>

namespace flow3d {
namespace kernels {

/// Lists the entries in ghost columns, and sets first_crossing to each row's offset in that list.
std::vector<Entry> list_crossings(const Matrix& matrix, const Array<int>& first_crossing,
                                  Arena& arena) {
  const CsrView A(matrix);
  const auto first = view(first_crossing);
  int total = 0;
  device::parallel_scan(
      "mirrors::count_crossings", range(matrix.space, A.rows),
      KOKKOS_LAMBDA(int i, int& count, bool last_pass) {
        if (last_pass) first(i) = count;
        for (int k = A.begin(i); k < A.end(i); ++k) count += A.columns(k) >= A.rows ? 1 : 0;
      },
      total);

  const Array<Entry> list = arena.take<Entry>("mirrors::crossings", total);
  const auto crossings = view(list);
  device::parallel_for(
      "mirrors::list_crossings", range(matrix.space, A.rows), KOKKOS_LAMBDA(int i) {
        for (int k = A.begin(i), next = first(i); k < A.end(i); ++k) {
          if (A.columns(k) >= A.rows) crossings(next++) = {i, A.columns(k), A.values(k)};
        }
      });
  return to_host(list);
}

}  // namespace kernels

Mirrors find_mirrors(const Matrix& A, Arena& arena) {
  const std::vector<GlobalIndex>& ghosts = A.halo->ghosts();
  Mirrors mirrors;
  mirrors.lower_ghosts = static_cast<int>(
      std::lower_bound(ghosts.begin(), ghosts.end(), A.rows.first()) - ghosts.begin());
  if (!ghosts.empty()) {
    mirrors.first_crossing = arena.take<int>("mirrors::first_crossing", A.rows.owned());
    mirrors.crossings = kernels::list_crossings(A, mirrors.first_crossing, arena);
  }

  std::vector<Entry> own;
  std::vector<std::vector<Entry>> outgoing(A.rows.ranks());
  for (const Entry& entry : mirrors.crossings) {
    const GlobalIndex i = A.rows.first() + entry.row;
    const GlobalIndex j = A.halo->to_global(static_cast<int>(entry.column));
    own.push_back({i, j, entry.value});
    outgoing[A.rows.owner(j)].push_back({j, i, entry.value});
  }

  std::vector<Mirror> found(own.size());
  for (const Entry& entry : all_to_all(A.comm(), outgoing).items) {
    const auto match = std::lower_bound(own.begin(), own.end(), entry, comes_before);
    if (match == own.end() || comes_before(entry, *match)) {
      mirrors.unpaired.push_back(entry);
    } else {
      found[match - own.begin()] = {entry.value, true};
    }
  }
  mirrors.of_crossings = arena.take_copy("mirrors::of_crossings", found);
  return mirrors;
}

std::optional<Matrix> transposed_on_pattern(const Matrix& A, Arena& arena) {
  const Mirrors mirrors = find_mirrors(A, arena);
  const MirroredRows rows(A, mirrors);
  Matrix transpose = A;
  transpose.values = Vector("matrix::transpose", A.values.size());
  const auto values = view(transpose.values);
  int lost = 0;
  device::parallel_reduce(
      "mirrors::transpose", range(A.space, rows.rows),
      KOKKOS_LAMBDA(int i, int& count) {
        rows.for_each_entry(i, [&](int k, Mirror mirror) {
          values(k) = mirror.value;
          count += !mirror.stored && rows.values(k) != 0 ? 1 : 0;
        });
      },
      lost);
  if (global_max(A.comm(), lost) > 0) return std::nullopt;
  return transpose;
}

}  // namespace flow3d
