// From the mesh's geometry and the permeability to the transmissibilities.

#include "flow/model.hpp"
#include "runtime/loops.hpp"

namespace flow3d {
namespace kernels {

struct ConnectRow {
  int cells;
  const Vec3 *nodes, *centre;
  int most_nodes, most_faces;
  const int *cell_nodes, *neighbours;
  const int* ghost_columns;
  const double* multiplier;
  double min_area;
  const double *kx, *ky, *kz, *porosity;
  const Material* materials;
  const std::uint8_t* material_of;
  const double* p;
  const int *offsets, *columns;
  double* T;
  Slopes* slopes;

  KOKKOS_FUNCTION Permeability permeability_at(int column) const {
    const Vec3 k0{kx[column], ky[column], kz[column]};
    if (slopes == nullptr) return {k0, {}};
    return permeability(materials[material_of[column]], k0, porosity[column], p[column]);
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int k = offsets[i]; slopes != nullptr && k < offsets[i + 1]; ++k) slopes[k] = {0, 0};
    const Permeability own = permeability_at(i);
    const Cell cell = cell_in(cell_nodes + std::ptrdiff_t{i} * most_nodes, most_nodes);
    for (int f = 0; f < most_faces; ++f) {
      const int side = i * most_faces + f;
      const int j = neighbours[side];
      if (j == no_neighbour) continue;
      const Face face = face_of(face_nodes(cell, f), nodes);
      if (length(face.area) < min_area) continue;
      const int column = j < cells ? j : ghost_columns[j - cells];
      int k = offsets[i];
      while (columns[k] != column) ++k;

      const Transmissibility both =
          in_series(half_transmissibility(face, centre[i], own),
                    half_transmissibility(face, centre[j], permeability_at(column)));
      const double M = multiplier != nullptr ? multiplier[side] : 1;
      T[k] = M * both.value;
      if (slopes != nullptr) slopes[k] = {M * both.by_pi, M * both.by_pj};
    }
  }
};

}  // namespace kernels

void connect_cells(const Model& model, const RockGeometry& rock, const ConstVector& pressure) {
  const Matrix& A = model.pattern.matrix;
  for_each("flow::connect_cells", model.cells(),
           kernels::ConnectRow{model.cells(),
                               rock.nodes.data(),
                               rock.centre.data(),
                               rock.cell_nodes.width,
                               rock.neighbours.width,
                               rock.cell_nodes.values.data(),
                               rock.neighbours.values.data(),
                               rock.ghost_columns.data(),
                               rock.multiplier.size() > 0 ? rock.multiplier.data() : nullptr,
                               rock.min_area,
                               rock.kx.data(),
                               rock.ky.data(),
                               rock.kz.data(),
                               rock.porosity.data(),
                               model.materials.data(),
                               model.material.data(),
                               pressure.data(),
                               A.offsets.data(),
                               A.columns.data(),
                               A.values.data(),
                               model.slopes.data()});
}

}  // namespace flow3d
