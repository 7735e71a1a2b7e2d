#pragma once

#include <cmath>

#include "flow/assembly.hpp"
#include "sparse/closed_regions.hpp"

namespace flow3d {

/// Fixes the pressure level where nothing else does: in a region without compressibility, a given
/// pressure, an aquifer or a well under BHP control. Such a region keeps its mean pressure,
/// weighted by mass, as it would with a vanishing compressibility. All is collective.
class Datum {
 public:
  /// The mesh must outlive it.
  Datum(const Mesh& mesh, const Case& input);

  /// Makes a singular system regular. Throws if the sources of a closed region do not balance.
  /// The wells' rates are the sum of their magnitudes, in kg/s.
  void prepare(const Step& step, const ConstVector& pressure, const LinearSystem& system,
               double well_rates);

  /// Shifts the solution of that system.
  void apply(const Vector& update);

 private:
  void check_sealed_cells(const Step& step, const LinearSystem& system) const;
  void check_balance(const Step& step, const ConstVector& pressure, const Matrix& J,
                     const std::vector<double>& net, double well_rates);
  std::string describe_region(int region, const Matrix& J);

  const Mesh& mesh_;
  bool has_sources_;
  bool may_be_closed_;
  double newton_tolerance_;
  double checked_step_end_ = NAN;
  bool stated_ = false;
  Arena arena_;
  ClosedRegions regions_;
  Vector weights_;              ///< For each row.
  std::vector<double> masses_;  ///< Their sum in each region.
};

}  // namespace flow3d
