#include "solvers/multigrid/network.hpp"

#include "solvers/multigrid/rows.hpp"

namespace flow3d::multigrid {

Graph make_graph(const Array<const int>& room, Arena& arena) {
  const int rows = static_cast<int>(room.size());
  const int slices = divide_up(rows, slice_height);
  Graph graph{arena.take<int>(slices), arena.take<int>(rows), {}};
  const int* lengths = room.data();
  int* starts = graph.starts.data();

  for_each(
      "multigrid::slice_widths", slices, KOKKOS_LAMBDA(int slice) {
        int width = 0;
        for (int k = 0; k < slice_height; ++k) {
          const int i = slice * slice_height + k;
          if (i < rows && lengths[i] > width) width = lengths[i];
        }
        starts[slice] = divide_up(width, row_step) * row_step;
      });
  int total = 0;
  device::parallel_scan(
      "multigrid::slice_starts", Range(0, slices),
      KOKKOS_LAMBDA(int slice, int& start, bool last_pass) {
        const int width = starts[slice];
        if (last_pass) starts[slice] = start;
        start += width;
      },
      total);
  graph.edges = arena.take<Edge>(static_cast<std::size_t>(total) * slice_height);
  return graph;
}

Graph compact(const Graph& graph, Arena& arena) {
  Graph tight = make_graph(graph.lengths, arena);
  const GraphRows from = rows_of(graph);
  const GraphRows to = rows_of(tight);
  for_each(
      "multigrid::compact", static_cast<int>(graph.lengths.size()), KOKKOS_LAMBDA(int i) {
        const GraphRows::Row row = from[i];
        GraphRows::Row copy = to.open(i);
        for (int k = 0; k < row.length; ++k) copy.add(row[k]);
        to.close(i, copy);
      });
  return tight;
}

}  // namespace flow3d::multigrid
