#pragma once

// Hybrid mimetic fluxes. Besides each cell's p, each face has a pressure pi. A cell loses
//
//     F_f = lambda_f sum_g W_fg (p - pi_g + rho (G_g - G))
//
// through its side f, with lambda_f from upstream, and a face's equation is that the F of its
// sides add up to 0. A cell's equation holds no other cell's p, so each is eliminated on its own.

#include "flow/conditions.hpp"
#include "flow/discretisation.hpp"
#include "flow/mimetic/elements.hpp"
#include "sparse/element_sum.hpp"

namespace flow3d {

/// All methods but the accessors are collective.
class Mimetic final : public Discretisation {
 public:
  /// The case must outlive it.
  Mimetic(const Model& model, const Mesh& mesh, const InitialFields& fields, const Case& input,
          const Placement& placement);

  /// Finds the face pressures that go with those of the cells, and accepts them.
  void settle_faces(const Step& step, const ConstVector& pressure, const SolverPlan& plan);

  void begin_step(TimeSpan span) override;

  /// Fills the cells' rows with their storage and sources, and clears the wells'. Two-point
  /// couplings stand in for the fluxes in the matrix, so that closed regions can be found in it.
  void assemble(const Step& step, const ConstVector& pressure) override;

  Residual complete(const Step& step, const ConstVector& pressure, double level,
                    const NewtonParameters& parameters) override;
  bool adds_unknowns() const override { return true; }
  LinearSystem system() const override { return {sum_.matrix, {}, sum_.rhs, {}}; }
  Vector solution() const override { return solution_.slice(0, halo_->owned()); }
  void substitute_back() override;

  /// Shifts the faces' updates as the cells' have been shifted.
  void follow(const Step& step) override;
  void move(double fraction) override;

  /// Keeps the face pressures, and finds the fluxes that go with them.
  void accept(const ConstVector& pressure) const;

  /// Of the accepted state: the kg/s that leave each cell through the faces of given pressure,
  /// times `given`, plus those through the others, times `others`, are added to `sums`.
  void add_outflows(double given, double others, const Vector& sums) const;

  /// The kg/s that enter under each of the case's face pressures.
  std::vector<double> face_inflows();

  /// sum_f F_f C_f for each cell, in kg m/s.
  std::vector<Vec3> flux_moments() const;

  /// For each side of the mesh.
  std::vector<double> face_pressures() const;

  // These are public only because nvcc requires that of whatever a kernel names.
  struct Rock {
    Vec3 k0, correlations;
    Tensor axes;
    double porosity, volume;
  };
  struct Kernels;
  void set_inner_products(const ConstVector& pressure) const;

  /// Carries the pressure of a cell to the faces that it owns, as if at rest.
  void guess_faces(const ConstVector& pressure) const;

  /// Adds the fluxes, and makes the system of the faces and wells. Each cell's residual becomes the
  /// largest of its own and its faces'. Drops rounding errors, and returns what `drop_rounding`
  /// does.
  double eliminate(const Step& step, const ConstVector& pressure, double level);

 private:
  Mimetic(const Model& model, const Mesh& mesh, const InitialFields& fields, const Case& input,
          const Placement& placement, mimetic::Elements elements);

  mimetic::Scheme scheme_;

  int mesh_side_count_;
  ElementSum sum_;
  std::shared_ptr<const Halo> halo_;  ///< Of the unknowns that this rank's elements have.
  std::vector<ConditionValues> conditions_;
  Arena arena_;

  Array<Rock> rock_;       ///< Released, unless the permeability follows the pressure.
  Vector inner_products_;  ///< W, laid out as the elements' tables are.

  // For each element. Its update is base + sum_g weight_g x_g.
  Array<int> offsets_;
  Vector base_;
  Vector assembled_diagonal_;  ///< What others add to the diagonal belongs to the cell itself.

  // For each slot.
  std::vector<int> mesh_sides_;
  Array<mimetic::Slot> slots_;
  Array<mimetic::Side> sides_;
  Array<int> unknowns_;
  Vector given_;  ///< Pa, or NaN.
  Vector weights_;
  Vector by_pressure_;  ///< dt dF/dp
  Vector outflows_;     ///< F

  // For each unknown, with the ghosts.
  Vector accepted_, trial_, solution_;
};

}  // namespace flow3d
