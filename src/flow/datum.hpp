#pragma once

#include <cmath>

#include "flow/wells/wells.hpp"
#include "sparse/closed_regions.hpp"

namespace flow3d {

/// Fixes the pressure level where nothing else does: in a region without compressibility, a given
/// pressure, an aquifer or a well under BHP control. Such a region keeps its mean pressure,
/// weighted by mass, as it would with a vanishing compressibility. All is collective.
class Datum {
 public:
  /// The mesh must outlive it.
  Datum(Space space, const Mesh& mesh, const Case& input);

  /// Makes a singular system regular. Where the rates of a closed region do not balance, its
  /// pressure would run away until a well met its BHP limit. So those wells switch, and the result
  /// is false: the system must be assembled again. Throws if there is no such well.
  bool prepare(const Step& step, const ConstVector& pressure, const LinearSystem& system,
               Wells& wells);

  /// Shifts the update so that each closed region keeps its mean pressure. Returns the rise of the
  /// mean pressure of all cells over the step, in Pa, or 0 if every region has storage.
  double apply(const Step& step, const ConstVector& pressure, const Vector& update);

 private:
  void check_sealed_cells(const Step& step, const LinearSystem& system) const;
  bool is_balanced(const Step& step, const ConstVector& pressure, const Matrix& J,
                   const std::vector<double>& net, Wells& wells);
  std::string describe_region(int region, const Matrix& J);

  Space space_;
  const Mesh& mesh_;
  bool has_sources_;
  bool is_steady_;
  bool expands_;  ///< Whether heat can change the density.
  bool may_be_closed_;
  double newton_tolerance_;
  double checked_step_end_ = NAN;
  bool stated_ = false;
  Arena arena_;
  ClosedRegions regions_;
  Vector weights_;              ///< Each row's weight in the mean: its mass in kg, or 0 for a well.
  std::vector<double> masses_;  ///< The sum of the weights in each region.
};

}  // namespace flow3d
