// From the mesh's connections to the Jacobian's columns and the transmissibilities. This runs on
// the device, since those are the largest arrays of the start-up.

#include "flow/model.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d {
namespace kernels {

struct ConnectionsView {
  ConnectionsView(const DeviceConnections& stored, const Array<int>& ghosts)
      : across(view(stored.across, stored.most_faces)),
        offsets(view(stored.offsets)),
        listed(view(stored.listed)),
        ghost_columns(view(ghosts)) {}

  KOKKOS_FUNCTION int cells() const { return across.extent_int(0); }
  KOKKOS_FUNCTION int most_faces() const { return across.extent_int(1); }
  KOKKOS_FUNCTION int first_listed(int i) const { return offsets.size() > 0 ? offsets(i) : 0; }

  /// The Jacobian's column for the mesh's local cell j.
  KOKKOS_FUNCTION int column_of(int j) const {
    return j < cells() ? j : ghost_columns(j - cells());
  }

  View2D<const int> across;
  View<const int> offsets;
  View<const Connection> listed;
  View<const int> ghost_columns;
};

KOKKOS_INLINE_FUNCTION void insertion_sort(const View<int>& values, int begin, int end) {
  for (int next = begin + 1; next < end; ++next) {
    const int value = values(next);
    int k = next;
    for (; k > begin && values(k - 1) > value; --k) values(k) = values(k - 1);
    values(k) = value;
  }
}

/// T_ij = M t_i t_j / (t_i + t_j) for each connection of cell i, and its slopes if it has any.
struct ConnectRow {
  ConnectRow(const Model& model, const RockGeometry& rock, const ConstVector& pressure)
      : T(model.pattern.matrix),
        slopes(view(model.slopes)),
        connections(rock.connections, rock.ghost_columns),
        nodes(view(rock.nodes)),
        centre(view(rock.centre)),
        types(view(rock.types)),
        cell_nodes(view(rock.cell_nodes, rock.most_nodes)),
        multiplier(view(rock.multiplier, rock.connections.most_faces)),
        min_area(rock.min_area),
        is_corner_point(rock.is_corner_point),
        kx(view(rock.kx)),
        ky(view(rock.ky)),
        kz(view(rock.kz)),
        porosity(view(rock.porosity)),
        p(view(pressure)),
        materials(view(model.materials)),
        material_of(view(model.material)) {}

  KOKKOS_FUNCTION Permeability permeability_at(int column) const {
    const Vec3 k0{kx(column), ky(column), kz(column)};
    if (slopes.size() == 0) return {k0, {}};
    return permeability(materials(material_of(column)), k0, porosity(column), p(column));
  }

  KOKKOS_FUNCTION void store(int i, int column, Dual t_i, Dual t_j, double M) const {
    const Transmissibility both = in_series(t_i, t_j);
    const int k = T.find(i, column);
    T.values(k) = M * both.value;
    if (slopes.size() > 0) slopes(k) = {M * both.by_pi, M * both.by_pj};
  }

  KOKKOS_FUNCTION void connect(int i, const Permeability& own, int j, const Face& face, int axis,
                               double M) const {
    if (length(face.area) < min_area) return;
    const int column = connections.column_of(j);
    store(i, column, half_transmissibility(face, centre(i), along(own, axis)),
          half_transmissibility(face, centre(j), along(permeability_at(column), axis)), M);
  }

  KOKKOS_FUNCTION void connect_by_shapes(const Connection& c, const Permeability& own) const {
    const int column = connections.column_of(c.neighbour);
    const int axis = grid_axis_of(c.face);
    const Permeability other = permeability_at(column);
    store(c.cell, column, {c.shapes[0] * own.value[axis], c.shapes[0] * own.slope[axis]},
          {c.shapes[1] * other.value[axis], c.shapes[1] * other.slope[axis]}, c.multiplier);
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int k = T.begin(i); slopes.size() > 0 && k < T.end(i); ++k) slopes(k) = {0, 0};
    const Permeability own = permeability_at(i);
    const Cell cell{&cell_nodes(i, 0), types(i)};
    for (int f = 0; f < connections.most_faces(); ++f) {
      const int j = connections.across(i, f);
      if (j == no_neighbour) continue;
      connect(i, own, j, face_of(face_nodes(cell, f), nodes),
              is_corner_point ? grid_axis_of(f) : -1, multiplier.size() > 0 ? multiplier(i, f) : 1);
    }
    for (int m = connections.first_listed(i); m < connections.first_listed(i + 1); ++m)
      connect_by_shapes(connections.listed(m), own);
  }

  CsrView T;
  View<Slopes> slopes;
  ConnectionsView connections;
  View<const Vec3> nodes, centre;
  View<const CellType> types;
  View2D<const int> cell_nodes;
  View2D<const double> multiplier;
  double min_area;
  bool is_corner_point;
  View<const double> kx, ky, kz, porosity, p;
  View<const Material> materials;
  View<const std::uint8_t> material_of;
};

}  // namespace kernels

void list_columns(const Pattern& pattern, const DeviceConnections& connections,
                  const std::vector<WellEntry>& well_entries) {
  const Space& space = pattern.matrix.space;
  const Array<WellEntry> on_device = to_device("pattern::well_entries", well_entries);
  const Array<int> ghost_columns = to_device("pattern::ghost_columns", pattern.ghost_columns);
  const kernels::ConnectionsView mesh(connections, ghost_columns);
  const auto of_wells = view(on_device);
  const auto offsets = view(pattern.matrix.offsets);
  const auto columns = view(pattern.matrix.columns);

  device::parallel_for(
      "flow::list_well_columns", range(space, of_wells.size()),
      KOKKOS_LAMBDA(int k) { columns(of_wells(k).entry) = of_wells(k).column; });
  device::parallel_for(
      "flow::list_columns", range(space, pattern.matrix.rows.owned()), KOKKOS_LAMBDA(int i) {
        const int first = offsets(i);
        int next = first;
        columns(next++) = i;
        if (i < mesh.cells()) {
          for (int f = 0; f < mesh.most_faces(); ++f) {
            if (mesh.across(i, f) != no_neighbour)
              columns(next++) = mesh.column_of(mesh.across(i, f));
          }
          for (int m = mesh.first_listed(i); m < mesh.first_listed(i + 1); ++m)
            columns(next++) = mesh.column_of(mesh.listed(m).neighbour);
        }
        kernels::insertion_sort(columns, first, offsets(i + 1));
      });
  space.fence();  // Before the copies are released.
}

void connect_cells(const Model& model, const RockGeometry& rock, const ConstVector& pressure) {
  device::parallel_for("flow::connect_cells", range(model.space(), model.cells()),
                       kernels::ConnectRow(model, rock, pressure));
}

}  // namespace flow3d
