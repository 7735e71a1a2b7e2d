#include "solvers/preconditioners/levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// Takes the rows in the order of a sequential sweep, and `level_of` for each row in that order.
template <class LevelOf>
Levels sort_into_levels(std::vector<int> rows, LevelOf level_of) {
  const int count = static_cast<int>(rows.size());
  // A single thread runs a kernel in order, and keeps the matrix's locality by doing so.
  if (device::concurrency() == 1) return {to_device("ilu::rows", rows), {0, count}};

  std::vector<int> level(count, -1);
  for (const int row : rows) level[row] = level_of(row, level);
  std::stable_sort(rows.begin(), rows.end(), [&](int a, int b) { return level[a] < level[b]; });

  std::vector<int> starts;
  for (int k = 0; k < count; ++k) {
    if (k == 0 || level[rows[k]] != level[rows[k - 1]]) starts.push_back(k);
  }
  starts.push_back(count);
  return {to_device("ilu::rows", rows), starts};
}

}  // namespace

Triangles analyse_triangles(const Matrix& A) {
  const int owned = A.rows.owned();
  const std::vector<int> offsets = to_host(A.offsets);
  const std::vector<int> columns = to_host(A.columns);

  std::vector<int> diagonal(owned);
  collectively(A.comm(), [&] {
    for (int i = 0; i < owned; ++i) {
      const auto end = columns.begin() + offsets[i + 1];
      const auto found = std::find(columns.begin() + offsets[i], end, i);
      if (found == end) {
        throw bad_input(
            fmt::format("row {}, counted from 0, has no diagonal entry, which ILU "
                        "needs; use GMRES without a preconditioner",
                        A.rows.first() + i));
      }
      diagonal[i] = static_cast<int>(found - columns.begin());
    }
  });

  // Rows that the sweep has not reached have level -1, so one rule serves both directions.
  const auto level_of = [&](int i, const std::vector<int>& level) {
    int deepest = -1;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      if (columns[k] < owned) deepest = std::max(deepest, level[columns[k]]);
    }
    return deepest + 1;
  };
  std::vector<int> forward(owned);
  std::iota(forward.begin(), forward.end(), 0);
  return {to_device("ilu::diagonal", diagonal), sort_into_levels(forward, level_of),
          sort_into_levels({forward.rbegin(), forward.rend()}, level_of)};
}

}  // namespace flow3d
