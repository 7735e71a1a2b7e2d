#pragma once

// From the user's files to a case and a mesh on all ranks. Both functions are collective.

#include "deck/case.hpp"
#include "mesh/mesh.hpp"
#include "mesh/partition.hpp"

namespace flow3d {

/// Every rank reads the deck, but only rank 0 a mesh file.
Case read_input(MPI_Comm comm, const std::vector<std::filesystem::path>& decks,
                const Parameters& overrides);

/// Says what it is in the log, and releases a mesh file's cells.
Mesh make_mesh(MPI_Comm comm, MeshInput& grid, const std::optional<Index3>& wanted_split);

}  // namespace flow3d
