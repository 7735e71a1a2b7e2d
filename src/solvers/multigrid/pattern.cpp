// Finds the border of a matrix, and whether the rest has constant offsets.

#include <set>

#include "solvers/multigrid/conversion.hpp"
#include "solvers/multigrid/csr_rows.hpp"

namespace flow3d::multigrid {
namespace kernels {

constexpr int axes = Stencil::arms / 2;
constexpr int sampled_rows = 32;

/// The distances |j - i| in some rows that are spread over the matrix, with 0 for none. A row of a
/// stencil has no more than the first few.
std::vector<int> sample_distances(const CsrRows& A, Arena& arena) {
  constexpr int width = Stencil::arms + 1;
  const Array<int> sample = arena.take<int>(sampled_rows * width);
  int* distance = sample.data();
  for_each(
      "multigrid::sample_distances", sampled_rows * width, KOKKOS_LAMBDA(int m) {
        const int i = sampled_row(m / width, A.rows);
        const int k = m % width;
        const int j = k < A.length(i) ? A.columns[A.offsets[i] + k] : i;
        distance[m] = A.on_border(i, j) ? 0 : std::abs(j - i);
      });
  return to_host(sample);
}

/// The counts of hubs, and of entries that are on the border, and that are off the stencil.
Sums<3> survey(const CsrRows& A, Fixed<int, axes> distances, Arena& arena) {
  return sum_over<3>(
      "multigrid::survey", A.rows, arena, KOKKOS_LAMBDA(int i, Sums<3>& counts) {
        if (A.is_hub(i)) {
          counts[0] += 1;
          return;
        }
        for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
          const int j = A.columns[k];
          const int d = std::abs(j - i);
          if (j >= A.rows) {
            counts[1] += 1;
          } else if (d != 0 && d != distances[0] && d != distances[1] && d != distances[2]) {
            if (!A.is_hub(j)) counts[2] += 1;
          }
        }
      });
}

std::vector<Link> list_border(const CsrRows& A, Arena& arena) {
  const Array<int> starts = arena.take<int>(A.rows);
  int* start = starts.data();
  int total = 0;
  device::parallel_scan(
      "multigrid::count_border", Range(0, A.rows),
      KOKKOS_LAMBDA(int i, int& count, bool last_pass) {
        if (last_pass) start[i] = count;
        for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
          if (A.columns[k] != i && A.on_border(i, A.columns[k])) ++count;
        }
      },
      total);

  const Array<Link> list = arena.take<Link>(total);
  Link* links = list.data();
  for_each(
      "multigrid::list_border", A.rows, KOKKOS_LAMBDA(int i) {
        Link* next = links + start[i];
        for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
          if (A.columns[k] != i && A.on_border(i, A.columns[k])) *next++ = {i, A.columns[k], k};
        }
      });
  return to_host(list);
}

Graph graph_for(const CsrRows& A, Arena& arena) {
  const Array<int> lengths = arena.take<int>(A.rows);
  int* room = lengths.data();
  for_each(
      "multigrid::row_lengths", A.rows,
      KOKKOS_LAMBDA(int i) { room[i] = A.is_hub(i) ? 0 : A.length(i); });
  return make_graph(lengths, arena);
}

}  // namespace kernels

Network make_network(const Matrix& A, Format format, Arena& arena) {
  using kernels::axes;
  const CsrRows rows(A, true);
  Network network;
  network.nodes = rows.rows;
  network.leak = arena.take<float>(rows.rows);

  std::set<int> seen;
  if (rows.rows > 0) {
    for (const int d : kernels::sample_distances(rows, arena)) seen.insert(d);
    seen.erase(0);
  }
  Fixed<int, axes> distances{};
  const int used = std::min(static_cast<int>(seen.size()), axes);
  std::copy_n(seen.begin(), used, distances.values + axes - used);
  const Sums<3> counts = kernels::survey(rows, distances, arena);
  network.has_hubs = counts[0] > 0;

  const CsrRows surveyed(A, network.has_hubs);
  const bool has_border = network.has_hubs || counts[1] > 0;
  network.border = make_border(
      A.halo, has_border ? kernels::list_border(surveyed, arena) : std::vector<Link>(), arena);

  if (format == Format::graph || counts[2] > 0) {
    network.edges = kernels::graph_for(surveyed, arena);
    return network;
  }
  Stencil stencil;
  for (int k = 0; k < axes; ++k) {
    stencil.offsets[k] = -distances[k];
    stencil.offsets[k + axes] = distances[k];
  }
  stencil.t = arena.take<float>(static_cast<std::size_t>(rows.rows) * Stencil::arms);
  network.edges = stencil;
  return network;
}

}  // namespace flow3d::multigrid
