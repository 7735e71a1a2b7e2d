#pragma once

// A mesh as the reader of a format gives it, and its way from there to the ranks.

#include <map>
#include <string>
#include <vector>

#include "mesh/mesh.hpp"

namespace flow3d {

/// What a deck can name in a mesh file.
struct MeshOutline {
  std::vector<std::string> blocks;
  std::vector<std::string> node_sets;
  std::vector<std::string> arrays;  ///< Only if the deck does not name them.
  std::vector<int> components;      ///< The number of components of each array.
  std::uint64_t checksum = 0;
};

/// All cells, on one rank, before they are connected and partitioned.
struct WholeMesh : Cells {
  std::string name;  ///< For messages.
  MeshOutline outline;

  /// For each node set that is a tagged surface, the sizes of the polygons whose nodes it lists.
  std::map<int, std::vector<int>> polygon_sizes;

  /// The cell behind each whole face. If the reader leaves this empty, the nodes tell.
  CellRows whole_faces;

  /// Both ends of each other connection.
  std::vector<Connection> listed_connections;

  int cells() const { return static_cast<int>(id.size()); }
};

/// Refuses, before anything is allocated, a mesh of so many cells with up to `width` nodes, if that
/// would overflow a 32-bit index or cannot fit in this machine's memory.
void check_mesh_size(const std::string& name, GlobalIndex cells, int width);

/// For the outline. A restart is refused if this has changed.
std::uint64_t checksum_of(const WholeMesh& mesh);

/// Refuses a cell that is inverted or flat.
std::vector<double> volumes_of(const WholeMesh& mesh);

/// Joins the cells that share all nodes of a face, and adds the listed connections. Refuses a face
/// of three cells, two cells that are connected twice, two that differ on a face's edges, and two
/// on the same side of one.
Connections connect(const WholeMesh& mesh);

/// The pairs of cells whose faces have three nodes in common, but not all, and so are sealed.
std::vector<std::pair<int, int>> misfits_of(const WholeMesh& mesh, const Connections& connections);

/// Reorders the nodes of cells whose negative volume is only a matter of node order: all cells of a
/// mirrored mesh, and wedges, which VTK lists in either order. A cell that is inverted relative to
/// the others stays so. `is_upright` marks the polyhedra, which were already oriented from their
/// faces.
void turn_upright(WholeMesh& mesh, const std::vector<bool>& is_upright);

/// The nodes of the prism or the cone that has these faces, whichever way each goes round. Empty if
/// it is neither.
std::vector<int> as_prism_or_cone(const std::vector<Polygon>& faces, const Vec3* x);

/// Slabs are equal stretches of the cells' order. They need no partitioner, but cut more faces.
enum class Partitioner { slabs, metis };

/// Gives all ranks the outline of rank 0's mesh. Collective.
void share_outline(MPI_Comm comm, MeshOutline& outline);

/// Rank 0 checks, connects, renumbers and splits its mesh, and each rank gets its own cells and no
/// more. The others pass a mesh with only its outline. Collective.
Mesh distribute_mesh(MPI_Comm comm, const WholeMesh& whole, Partitioner partitioner);

}  // namespace flow3d
