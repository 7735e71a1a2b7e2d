#pragma once

// From the user's files to a case, a mesh and a choice of solver.

#include <optional>

#include "deck/deck.hpp"
#include "mesh/box.hpp"
#include "mesh/mesh.hpp"
#include "solvers/selection.hpp"

namespace flow3d {

/// Every rank reads the deck, but only rank 0 a mesh file. Collective.
Case read_input(MPI_Comm comm, const std::vector<std::filesystem::path>& decks,
                const Parameters& overrides);

/// Says what it is in the log, and releases a mesh file's cells. Collective.
Mesh make_mesh(MPI_Comm comm, MeshInput& spec, const std::optional<Index3>& wanted_split);

/// The one asked for, or else the deck's, or else the fastest.
Backend backend_for(const Case& input, std::optional<Backend> asked_for);

/// Turns the deck's wishes into a plan that this build can run. Its first candidate names all that
/// was replaced. For `direct`, the tolerance in `input` changes too.
SolverPlan choose_solver(Case& input, std::optional<Backend> asked_for, bool reuse = true);

}  // namespace flow3d
