// From the mesh's geometry and the permeability to the CSR pattern and its transmissibilities.

#include <algorithm>

#include "core/host_loops.hpp"
#include "flow/laws.hpp"
#include "flow/model.hpp"
#include "runtime/views.hpp"

namespace flow3d {
namespace {

/// A row has its diagonal, and an entry for each neighbour.
std::vector<int> row_offsets(const Mesh& mesh) {
  std::vector<int> offsets = large_vector<int>(mesh.owned() + 1);
  for (int i = 0; i < mesh.owned(); ++i) {
    const auto& neighbours = mesh.neighbours[i].values;
    const auto closed = std::count(std::begin(neighbours), std::end(neighbours), no_neighbour);
    offsets[i + 1] = offsets[i] + 1 + faces_per_cell - static_cast<int>(closed);
  }
  return offsets;
}

}  // namespace

struct ConnectRow {
  View<const Vec3> nodes, centre;
  View<const CellNodes> cell_nodes;
  View<const CellNeighbours> neighbours;
  View<const double> kx, ky, kz;
  double min_area;
  View<const int> offsets;
  View<int> columns;
  View<double> values;

  KOKKOS_FUNCTION double half(const Face& face, int i) const {
    return half_transmissibility(face, centre(i), {kx(i), ky(i), kz(i)});
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    int end = offsets(i);
    columns(end) = i;
    values(end++) = 0;
    for (int f = 0; f < faces_per_cell; ++f) {
      const int j = neighbours(i)[f];
      if (j == no_neighbour) continue;
      const Face face = face_of(cell_nodes(i), f, nodes.data());

      // An insertion sort by column.
      int k = end++;
      for (; k > offsets(i) && columns(k - 1) > j; --k) {
        columns(k) = columns(k - 1);
        values(k) = values(k - 1);
      }
      columns(k) = j;
      values(k) = length(face.area) < min_area ? 0 : in_series(half(face, i), half(face, j));
    }
  }
};

Matrix connect_cells(const Mesh& mesh, const InitialFields& fields, double min_area) {
  const std::vector<int> offsets = row_offsets(mesh);
  Matrix connections{mesh.halo->distribution(), mesh.halo, to_device("model::offsets", offsets),
                     Array<int>("model::columns", offsets.back()),
                     Vector("model::transmissibility", offsets.back())};

  const auto nodes = to_device("mesh::nodes", mesh.nodes);
  const auto centre = to_device("mesh::centre", mesh.centre);
  const auto cell_nodes = to_device("mesh::cell_nodes", mesh.cell_nodes);
  const auto neighbours = to_device("mesh::neighbours", mesh.neighbours);
  const Vector kx = with_ghosts("fields::kx", fields.permeability[0], *mesh.halo);
  const Vector ky = with_ghosts("fields::ky", fields.permeability[1], *mesh.halo);
  const Vector kz = with_ghosts("fields::kz", fields.permeability[2], *mesh.halo);
  Kokkos::parallel_for("flow::connect_cells", over(neighbours),
                       ConnectRow{view(nodes), view(centre), view(cell_nodes), view(neighbours),
                                  view(kx), view(ky), view(kz), min_area, view(connections.offsets),
                                  view(connections.columns), view(connections.values)});
  device::fence();  // Before the mesh's copies are released.
  return connections;
}

}  // namespace flow3d
