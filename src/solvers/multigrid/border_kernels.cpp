#include "solvers/multigrid/border_kernels.hpp"

#include "solvers/multigrid/outflow.hpp"

namespace flow3d::multigrid {

std::vector<int> pick(const Array<const int>& values, const Array<const int>& index, Arena& arena) {
  if (index.size() == 0) return {};
  const Array<int> picked = arena.take<int>(index.size());
  const int* from = values.data();
  const int* at = index.data();
  int* to = picked.data();
  for_each(
      "multigrid::pick", static_cast<int>(index.size()),
      KOKKOS_LAMBDA(int k) { to[k] = from[at[k]]; });
  return to_host(picked);
}

void mark_rows(const Border& border) {
  const int* rows = border.rows.data();
  std::uint8_t* has_row = border.has_row.data();
  double* flow = border.flow.data();
  for_each(
      "multigrid::clear_border", static_cast<int>(border.flow.size()), KOKKOS_LAMBDA(int i) {
        has_row[i] = 0;
        flow[i] = 0;
      });
  for_each(
      "multigrid::mark_rows", static_cast<int>(border.rows.size()),
      KOKKOS_LAMBDA(int r) { has_row[rows[r]] = 1; });
}

template <class T>
void sum_sources(const Border& border, T factor, const T* values, const Array<float>& leak) {
  const int* offsets = border.source_offsets.data();
  const int* sources = border.sources.data();
  const int* columns = border.columns.data();
  float* t = border.t.data();
  float* s = leak.data();
  sum_along_border(
      "multigrid::sum_sources", border, KOKKOS_LAMBDA(int i, int k) {
        T sum = 0;
        for (int m = offsets[k]; m < offsets[k + 1]; ++m) sum += factor * values[sources[m]];
        t[k] = columns[k] == i ? 0 : static_cast<float>(sum);
        if (columns[k] == i) s[i] += static_cast<float>(sum);
        return 0.0;
      });
}

template void sum_sources(const Border&, float, const float*, const Array<float>&);
template void sum_sources(const Border&, double, const double*, const Array<float>&);

void sum_conductances(const Border& border) {
  const float* t = border.t.data();
  sum_along_border(
      "multigrid::sum_conductances", border,
      KOKKOS_LAMBDA(int /*i*/, int k) { return static_cast<double>(std::fabs(t[k])); });
}

}  // namespace flow3d::multigrid
