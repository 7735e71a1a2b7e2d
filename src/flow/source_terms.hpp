#pragma once

#include "flow/boundary.hpp"
#include "flow/datum.hpp"

namespace flow3d {

/// The terms through which fluid enters and leaves the cells, and the datum for closed regions.
struct SourceTerms {
  Conditions conditions;
  Boundary boundary;
  Wells wells;
  Datum datum;
};

}  // namespace flow3d
