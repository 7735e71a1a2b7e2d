#pragma once

// What GEOS accepts, but few can mean. Each of these only warns.

#include "flow/layout.hpp"

namespace flow3d {

/// Those that show before the first step. Collective.
void warn_of_slips(const Mesh& mesh, const Case& input, const Layout& layout);

/// After the last cycle of a run over that span, of which the steps covered so many seconds.
void warn_of_idle_time(const Schedule& schedule, TimeSpan span, double covered, int cycles);

}  // namespace flow3d
