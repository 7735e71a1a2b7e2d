#include <algorithm>

#include "bench/problems.hpp"
#include "grid/graph.hpp"

namespace flow3d::bench {

void renumber(Matrix& A, Vector& b) {
  const Graph graph{to_host(A.offsets), to_host(A.columns)};
  const std::vector<int>& offsets = graph.offsets;
  const std::vector<int>& columns = graph.columns;
  const std::vector<int> old = reverse_cuthill_mckee(graph).vertices;
  const std::vector<int> number = places_in(old);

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
