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

/// Builds or distributes the mesh, logs its size, and frees the mesh file's data. Collective.
Mesh make_mesh(MPI_Comm comm, MeshInput& spec, const std::optional<Index3>& wanted_split);

/// The back end from the command line, or else the deck's, or else kokkos.
Backend backend_for(const Case& input, std::optional<Backend> asked_for);

/// Turns the deck's solver settings into a plan that this build can run. The first candidate lists
/// the settings that were replaced. For `direct`, it also tightens the linear tolerance in `input`.
SolverPlan choose_solver(Case& input, std::optional<Backend> asked_for, bool reuse = true);

}  // namespace flow3d
