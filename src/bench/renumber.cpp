#include <algorithm>

#include "bench/problems.hpp"

namespace flow3d::bench {
namespace {

/// Breadth first from row 0, which is a corner of the box, and the shortest rows first.
std::vector<int> cuthill_mckee(const std::vector<int>& offsets, const std::vector<int>& columns) {
  const auto shorter = [&](int i, int j) {
    return std::pair(offsets[i + 1] - offsets[i], i) < std::pair(offsets[j + 1] - offsets[j], j);
  };
  std::vector<int> order{0};
  std::vector<bool> reached(offsets.size() - 1);
  reached[0] = true;
  for (std::size_t head = 0; head < order.size(); ++head) {
    const auto known = static_cast<std::ptrdiff_t>(order.size());
    for (int k = offsets[order[head]]; k < offsets[order[head] + 1]; ++k) {
      if (!reached[columns[k]]) order.push_back(columns[k]);
      reached[columns[k]] = true;
    }
    std::sort(order.begin() + known, order.end(), shorter);
  }
  return order;
}

}  // namespace

void renumber(Matrix& A, Vector& b) {
  const std::vector<int> offsets = to_host(A.offsets);
  const std::vector<int> columns = to_host(A.columns);
  std::vector<int> old = cuthill_mckee(offsets, columns);
  std::reverse(old.begin(), old.end());
  std::vector<int> number(old.size());
  for (std::size_t i = 0; i < old.size(); ++i) number[old[i]] = static_cast<int>(i);

  std::vector<int> new_offsets{0};
  std::vector<int> new_columns;
  std::vector<int> sources;
  for (const int i : old) {
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) sources.push_back(k);
    std::sort(sources.begin() + new_offsets.back(), sources.end(),
              [&](int k, int m) { return number[columns[k]] < number[columns[m]]; });
    new_offsets.push_back(static_cast<int>(sources.size()));
  }
  new_columns.reserve(sources.size());
  for (const int k : sources) new_columns.push_back(number[columns[k]]);

  const auto permuted = [](const ConstVector& x, const std::vector<int>& from) {
    Vector y("bench::renumbered", x.size());
    gather(x, to_device("bench::order", from), y);
    return y;
  };
  A = {A.rows, A.halo, to_device("bench::offsets", new_offsets),
       to_device("bench::columns", new_columns), permuted(A.values, sources)};
  b = permuted(b, old);
}

}  // namespace flow3d::bench
