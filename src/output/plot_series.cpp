#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>
#include <utility>

#include "core/files.hpp"
#include "output/outputs.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

namespace fs = std::filesystem;

constexpr const char* closing_tags = "</Collection>\n</VTKFile>\n";

/// Names the files of one time.
struct Pieces {
  const Case& input;
  std::string cycle;
  int ranks;

  std::string rank_name(int rank) const {
    return fmt::format("rank_{:0{}}", rank, std::to_string(ranks).size());
  }

  /// Relative to the .vtm file.
  fs::path path(const std::string& region, int rank) const {
    return fs::path(cycle) / input.mesh.name / "Level0" / region / (rank_name(rank) + ".vtu");
  }
};

pugi::xml_node add_named(pugi::xml_node parent, const char* tag, const std::string& name) {
  pugi::xml_node node = parent.append_child(tag);
  node.append_attribute("name") = name.c_str();
  return node;
}

/// `held` has, for each rank, the regions in which it has cells.
void write_blocks(const fs::path& path, const PlotOutput& plot, const Pieces& pieces,
                  const ByRank<int>& held) {
  const Case& input = pieces.input;
  pugi::xml_document document;
  pugi::xml_node level = document.append_child("VTKFile");
  level.append_attribute("type") = "vtkMultiBlockDataSet";
  level.append_attribute("version") = "1.0";
  level = level.append_child("vtkMultiBlockDataSet");
  level = add_named(add_named(level, "Block", input.mesh.name), "Block", "Level0");
  const auto add_piece = [&](pugi::xml_node region, int rank) {
    add_named(region, "DataSet", pieces.rank_name(rank)).append_attribute("file") =
        pieces.path(region.attribute("name").value(), rank).c_str();
  };

  if (plot.with_cells) {
    const pugi::xml_node cells = add_named(level, "Block", "CellElementRegion");
    std::vector<pugi::xml_node> regions;
    for (const Region& region : input.regions)
      regions.push_back(add_named(cells, "Block", region.name));
    for (int rank = 0; rank < pieces.ranks; ++rank) {
      for (int k = held.offsets[rank]; k < held.offsets[rank + 1]; ++k)
        add_piece(regions[held.items[k]], rank);
    }
  }
  if (plot.with_wells && !input.wells.empty()) {
    const pugi::xml_node wells = add_named(level, "Block", "WellElementRegion");
    for (const Well& well : input.wells) add_piece(add_named(wells, "Block", well.region_name), 0);
  }
  make_folder(path.parent_path());
  WholeFile file(path);
  document.save(file.stream(), "  ");
  file.finish();
}

/// Rewrites the .pvd file with only the times up to its bookmark.
void take_up_times(Folder& folder, const std::string& name) {
  WholeFile file(claim(folder, name));
  file.stream() << series_signature;
  if (const auto last = folder.bookmarks.extract(name)) {
    pugi::xml_document earlier;
    earlier.load_file((folder.path / name).c_str());
    for (const pugi::xml_node entry : earlier.first_child().child("Collection")) {
      const double time = entry.attribute("timestep").as_double();
      if (time > last.mapped() || !entry.attribute("file")) break;
      entry.print(file.stream());
      folder.bookmarks[name] = time;
    }
  }
  file.stream() << closing_tags;
  file.finish(folder.sync);
}

// Each entry overwrites the closing tags and adds them again, so the file is always well-formed and
// a long run does not write it over and over.
void list_time(Folder& folder, const std::string& name, double time, const fs::path& blocks) {
  if (folder.begun.insert(name).second) take_up_times(folder, name);
  const auto [last, is_first] = folder.bookmarks.emplace(name, time);
  if (!is_first && std::exchange(last->second, time) == time) return;

  pugi::xml_document entry;
  pugi::xml_node data_set = entry.append_child("DataSet");
  data_set.append_attribute("timestep") = fmt::to_string(time).c_str();
  data_set.append_attribute("file") = blocks.c_str();
  std::ostringstream line;
  data_set.print(line);
  append_to(folder.path / name, line.str(), closing_tags);
}

}  // namespace

void write_plot(Folder& folder, const PlotOutput& plot, const Snapshot& snapshot, double time,
                int cycle) {
  const Case& input = snapshot.input;
  const Mesh& mesh = snapshot.mesh;
  const Pieces pieces{input, fmt::format("{:06}", cycle), size_of(mesh.comm())};
  const auto write_piece = [&](const std::string& region, const Geometry& geometry,
                               const std::vector<DataArray>& fields) {
    const fs::path path = folder.path / plot.root / pieces.path(region, rank_of(mesh.comm()));
    make_folder(path.parent_path());
    write_vtu(path, geometry, fields, time, plot.ascii);
  };

  const std::string stem = plot.root + "/" + pieces.cycle;
  on_first_rank(mesh.comm(), [&] {
    claim(folder, stem);
    claim(folder, stem + ".vtm");
  });

  std::vector<std::vector<int>> cells(input.regions.size());
  for (int i = 0; i < mesh.owned() && plot.with_cells; ++i)
    cells[input.region_of_block[mesh.block[i]]].push_back(i);
  std::vector<int> held;
  collectively(mesh.comm(), [&] {
    for (int r = 0; r < static_cast<int>(cells.size()); ++r) {
      if (cells[r].empty()) continue;
      write_piece(input.regions[r].name, geometry_of(mesh, cells[r]),
                  cell_fields(snapshot, input.regions[r], cells[r], plot.fields));
      held.push_back(r);
    }
  });

  const ByRank<int> all_held = gather(mesh.comm(), held);
  on_first_rank(mesh.comm(), [&] {
    for (int w = 0; w < static_cast<int>(input.wells.size()) && plot.with_wells; ++w) {
      write_piece(input.wells[w].region_name, geometry_of(input.wells[w].nodes),
                  well_fields(snapshot, w, plot.fields));
    }
    const fs::path blocks = stem + ".vtm";
    write_blocks(folder.path / blocks, plot, pieces, all_held);
    list_time(folder, plot.root + ".pvd", time, blocks);
  });
}

}  // namespace flow3d
