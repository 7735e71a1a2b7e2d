#include "simulation/input.hpp"

#include <utility>

#include "core/log.hpp"
#include "deck/deck.hpp"
#include "mesh/sets.hpp"
#include "mesh/whole_mesh.hpp"
#include "runtime/collective.hpp"
#include "simulation/capacity.hpp"

namespace flow3d {
namespace {

std::string from_first_rank(MPI_Comm comm, const std::string& text) {
  const std::vector<char> all = broadcast(comm, std::vector(text.begin(), text.end()));
  return {all.begin(), all.end()};
}

Mesh make_box(MPI_Comm comm, const MeshInput& spec, const std::optional<Index3>& wanted_split) {
  const Index3 cells = cell_counts(spec);
  const Index3 split = choose_split(cells, size_of(comm), wanted_split);
  log_line("mesh       {} x {} x {} = {} cells, split {} x {} x {}", cells[0], cells[1], cells[2],
           product(cells), split[0], split[1], split[2]);
  if (product(split) < size_of(comm)) {
    warn("only {} of the {} ranks own cells; no finer split fits this mesh", product(split),
         size_of(comm));
  }
  if (in_older_block_order(spec) != spec.block_at)
    log_line(
        "blocks     cellBlockNames runs fastest in x; before March 2024, GEOS ran fastest in z");
  check_capacity(comm, spec, split);
  return make_box_mesh(comm, spec, split);
}

void warn_of_touching_faces(const Mesh& mesh, const std::string& name) {
  const std::vector<Vec3> centres = find_touching_faces(mesh);
  if (centres.empty()) return;
  Box bounds = empty_box;
  for (const Vec3& centre : centres) extend(bounds, centre);
  warn(
      "{}: {} outer faces, from {}, touch other cells without matching their faces, and so are "
      "sealed. "
      "If they are faults, give the grid as GRDECL to a <CornerPointMesh>",
      name, centres.size(), extent(bounds.min, bounds.max));
}

}  // namespace

Case read_input(MPI_Comm comm, const std::vector<std::filesystem::path>& decks,
                const Parameters& overrides) {
  std::vector<deck::Source> sources;
  for (const std::filesystem::path& path : decks) {
    deck::Source source;
    on_first_rank(comm, [&] { source = deck::read_source(path); });
    sources.push_back({from_first_rank(comm, source.path), from_first_rank(comm, source.bytes)});
  }
  deck::Element root;
  collectively(comm, [&] { root = deck::read_deck(sources, overrides); });
  std::shared_ptr<WholeMesh> file;
  on_first_rank(comm, [&] { file = deck::read_mesh_file(root); });
  if (global_max(comm, file ? 1 : 0) == 1) {
    if (!file) file = std::make_shared<WholeMesh>();
    share_outline(comm, file->outline);
  }
  Case input;
  collectively(comm, [&] { input = deck::read_case(root, file); });
  return input;
}

Mesh make_mesh(MPI_Comm comm, MeshInput& spec, const std::optional<Index3>& wanted_split) {
  if (!spec.file) return make_box(comm, spec, wanted_split);
  if (wanted_split) warn("as in GEOS, -x, -y and -z have no effect on a mesh from a file");
  const WholeMesh file = std::exchange(*spec.file, {});
  Mesh mesh = distribute_mesh(comm, file,
                              spec.partition_by_graph ? Partitioner::metis : Partitioner::slabs);
  log_line("mesh       {} cells from {}, spanning {}; at most {} on a rank", mesh.total(),
           file.name, extent(mesh.lower, mesh.upper), global_max(comm, mesh.owned()));
  if (!mesh.is_corner_point()) warn_of_touching_faces(mesh, file.name);
  return mesh;
}

}  // namespace flow3d
