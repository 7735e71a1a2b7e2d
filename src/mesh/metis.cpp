#include <fmt/format.h>
#include <metis.h>

#include "core/error.hpp"
#include "mesh/graph.hpp"

namespace flow3d {

std::vector<int> partition_graph(const Graph& graph, int parts) {
  // METIS may have been built with wider indices.
  std::vector<idx_t> offsets(graph.offsets.begin(), graph.offsets.end());
  std::vector<idx_t> columns(graph.columns.begin(), graph.columns.end());
  std::vector<idx_t> part(graph.size());
  idx_t vertices = graph.size();
  idx_t constraints = 1;
  idx_t count = parts;
  idx_t cut = 0;
  const int status =
      METIS_PartGraphKway(&vertices, &constraints, offsets.data(), columns.data(), nullptr, nullptr,
                          nullptr, &count, nullptr, nullptr, nullptr, &cut, part.data());
  if (status != METIS_OK) {
    throw Error(ExitStatus::machine,
                fmt::format("METIS failed with status {}, as it does without enough memory; "
                            "partitionRefinement=\"0\" splits the mesh without it",
                            status));
  }
  return {part.begin(), part.end()};
}

}  // namespace flow3d
