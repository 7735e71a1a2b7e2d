#pragma once

// What flow3d has understood of a deck, in words and with units. All is collective.

#include "flow/placement.hpp"
#include "runtime/collective.hpp"

namespace flow3d {

GlobalIndex count_simulated_cells(const Mesh& mesh, const Case& input);

/// The least and the greatest value_of(cell) over the simulated cells.
Extremes range_of(const Mesh& mesh, const Case& input, const std::function<double(int)>& value_of);

/// Logs the fields' ranges, and warns of values in the wrong units.
void log_fields(const Mesh& mesh, const Case& input, const InitialFields& fields);

/// How far the mesh is from K-orthogonal, with a warning if that matters.
void log_skew(const Mesh& mesh, const Case& input, const InitialFields& fields);

/// A line for each condition and each well.
void log_conditions(const Mesh& mesh, const Case& input, const Placement& placement);

/// The sizes of the regions and of the sets.
void log_sets(const Mesh& mesh, const Case& input);

/// Such as "1 to 2".
std::string span(Extremes range);

// Warnings about decks that GEOS accepts, but that are probably mistakes.

/// Warns of a Dirichlet condition that fixes every cell until the end of the run. Collective.
void warn_of_lasting_dirichlet(const Mesh& mesh, const Case& input, const Placement& placement);

/// Warns if an initial or given temperature is outside a table of viscosities, or makes a heat
/// capacity negative. Collective.
void warn_of_thermal_laws(const Mesh& mesh, const Case& input, const InitialFields& fields);

/// Warns if the solver's steps covered only part of the span (`covered`, in s), or if maxCycle
/// ended the run early.
void warn_of_idle_time(const Schedule& schedule, TimeSpan span, double covered, int cycles);

}  // namespace flow3d
