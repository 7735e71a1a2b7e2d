#pragma once

// Flow through faces to a given pressure, or from an aquifer.

#include "flow/assembly.hpp"
#include "flow/conditions.hpp"
#include "flow/placement.hpp"

namespace flow3d {

/// One side of a face, with a given pressure or an aquifer behind it.
struct BoundaryFace {
  Face face;
  double G;  ///< g . x at the face's centre.
  double multiplier;
  double aquifer_density;  ///< 0 for a given pressure.

  // The centre, permeability and porosity of the adjacent cell.
  Vec3 centre;
  Vec3 k0;
  double porosity;

  int grid_axis;  ///< In a corner-point grid, the one that the face lies across; else -1.
};

struct BoundaryFaces {
  Array<BoundaryFace> all;
  Array<int> cells, offsets, by_cell;  ///< The faces of each boundary cell, in CSR form.

  // For the present step.
  Vector outside;       ///< Pa, or NaN while it is closed. For an aquifer, p - rho G.
  Vector productivity;  ///< Of an aquifer's face, in m^3/(s Pa).

  // The results of compute_flows.
  Vector influx;        ///< m^3/s from an aquifer.
  Vector inflow;        ///< kg/s
  Array<Flux> outflow;  ///< The total over the faces of each boundary cell.

  // Empty without heat.
  Vector temperature{};             ///< That which is given for this step, or NaN.
  Array<ThermalFactors> thermal{};  ///< Of the fluid outside.
  Array<Flux> fluxes{};             ///< Out of each face.
};

void compute_flows(const Model& model, const BoundaryFaces& faces, const ConstVector& pressure);

/// This skips Dirichlet cells, whose pressure is fixed whatever flows.
void add_to_system(const BoundaryFaces& faces, const Step& step, const LinearSystem& system);
void add_to_inflow(const Space& space, const BoundaryFaces& faces, double dt, const Vector& inflow);

/// The aquifers of a case and, with two-point fluxes, its face pressures. All methods are
/// collective.
class Boundary {
 public:
  /// The case must outlive it.
  Boundary(const Space& space, const Mesh& mesh, const InitialFields& fields, const Case& input,
           const Placement& placement);

  void begin_step(TimeSpan step);
  void assemble(const Model& model, const Step& step, const ConstVector& pressure,
                const LinearSystem& system) const;

  /// Adds the step's flow to the kg that entered each cell, and takes it from the aquifers.
  void accept(const Model& model, const Step& step, const ConstVector& pressure,
              const Vector& inflow);

  /// The sums of a field of the faces, over those of each face pressure and then of each aquifer.
  /// Such a field is the kg/s that enter, of the last flows computed.
  std::vector<double> split(MPI_Comm comm, const ConstVector& by_face);
  const BoundaryFaces& faces() const { return faces_; }
  std::vector<ConditionValues>& temperatures() { return temperatures_; }

  /// Adds each of those flows out of a cell, times the way from its centre to the face.
  void add_flux_moments(std::vector<Vec3>& moments) const;

  /// W, the m^3 that each aquifer has given.
  std::vector<double> drained;

 private:
  struct AquiferState {
    Aquifer aquifer;
    std::size_t first;  ///< The index of its first face in faces_.
    Vector shares;      ///< Each face's fraction of the aquifer's total area.
    bool past_table = false;
  };

  Space space_;
  double gravity_;  ///< The z component of g, in m/s^2.
  BoundaryFaces faces_;
  std::vector<ConditionValues> pressures_, temperatures_;
  std::vector<AquiferState> aquifers_;
};

}  // namespace flow3d
