#include "solvers/multigrid/diagonals.hpp"

#include <algorithm>
#include <numeric>

#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {
namespace {

constexpr int height = SlicedDiagonals::height;

/// The distinct offsets of a slice, in the order in which its rows have them.
struct Offsets {
  Fixed<int, 64> list;
  int count = 0;
};

int edges_in_slice(const EllRows& rows, int slice) {
  const int* first = &rows.lengths(slice * height);
  return std::reduce(first, first + std::min(height, rows.lengths.extent_int(0) - slice * height));
}

/// None if the diagonals would be less than a third full, or lead out of the vector. Otherwise it
/// also notes each edge's diagonal.
Offsets offsets_of(const EllRows& rows, int slice, int edges,
                   const View<std::uint8_t>& diagonal_of) {
  const int nodes = rows.lengths.extent_int(0);
  const int first = slice * height;
  if (nodes - first < height) return {};

  Offsets found;
  const int most = std::min<int>(3 * edges / height, std::size(found.list.values));
  for (int i = first; i < first + height; ++i) {
    const EllRows::Row row = rows[i];
    for (int k = 0; k < row.length; ++k) {
      const int offset = row[k].to - i;
      const int* list = found.list.values;
      const bool is_like_first_row = k < found.count && list[k] == offset;
      const auto d = is_like_first_row ? k : std::find(list, list + found.count, offset) - list;
      if (d == most || first + offset < 0 || first + offset > nodes - height) return {};
      if (d == found.count) found.list[found.count++] = offset;
      diagonal_of(row.first + k) = static_cast<std::uint8_t>(d);
    }
  }
  return found;
}

}  // namespace

std::optional<SlicedDiagonals> find_diagonals(const Space& space, const SlicedEll& A,
                                              Arena& arena) {
  const EllRows rows(A);
  const int slices = divide_up(rows.lengths.extent_int(0), height);
  SlicedDiagonals result;
  result.starts = arena.take<int>("multigrid::diagonal_starts", slices + 1);
  result.diagonal_of = arena.take<std::uint8_t>("multigrid::diagonal_of", A.edges.size());
  const auto starts = view(result.starts);
  const auto diagonal_of = view(result.diagonal_of);

  // An edge of the original costs about as much as two places on a diagonal, and twice that if
  // its slice lies among others with diagonals.
  std::int64_t gain = 0;
  device::parallel_reduce(
      "multigrid::count_diagonals", range(space, slices),
      [=](int s, std::int64_t& sum) {
        const int edges = edges_in_slice(rows, s);
        const int count = starts(s + 1) = offsets_of(rows, s, edges, diagonal_of).count;
        sum += 2 * edges - (count > 0 ? count * height : 4 * edges);
      },
      gain);
  if (gain <= 0) return std::nullopt;

  starts(0) = 0;
  std::partial_sum(starts.data(), starts.data() + starts.size(), starts.data());
  result.offsets = arena.take<int>("multigrid::diagonal_offsets", starts(slices));
  result.t = arena.take<float>("multigrid::diagonals", result.offsets.size() * height);
  const auto offsets = view(result.offsets);
  device::parallel_for("multigrid::list_diagonals", range(space, slices), [=](int s) {
    for (int m = 0; m < height && starts(s) < starts(s + 1); ++m) {
      const EllRows::Row row = rows[s * height + m];
      for (int k = 0; k < row.length; ++k)
        offsets(starts(s) + diagonal_of(row.first + k)) = row[k].to - (s * height + m);
    }
  });
  refresh_diagonals(space, A, result);
  return result;
}

void refresh_diagonals(const Space& space, const SlicedEll& A, const SlicedDiagonals& diagonals) {
  const EllRows rows(A);
  const auto starts = view(diagonals.starts);
  const auto diagonal_of = view(diagonals.diagonal_of);
  const auto t = view(diagonals.t, height);
  device::parallel_for("multigrid::fill_diagonals", range(space, starts.size() - 1), [=](int s) {
    if (starts(s) == starts(s + 1)) return;
    std::fill_n(&t(starts(s), 0), (starts(s + 1) - starts(s)) * height, 0.0F);
    for (int m = 0; m < height; ++m) {
      const EllRows::Row row = rows[s * height + m];
      for (int k = 0; k < row.length; ++k) t(starts(s) + diagonal_of(row.first + k), m) += row[k].t;
    }
  });
}

}  // namespace flow3d::multigrid
