#include "output/plot_series.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <utility>

#include "core/files.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

namespace fs = std::filesystem;

std::string rank_name(int rank, int ranks) {
  return fmt::format("rank_{:0{}}", rank, std::to_string(ranks).size());
}

/// Relative to the .vtm file.
fs::path piece_path(const std::string& cycle, const Case& input, int region,
                    const std::string& rank) {
  return fs::path(cycle) / input.grid.name / "Level0" / input.regions[region].name /
         (rank + ".vtu");
}

pugi::xml_node add_named(pugi::xml_node parent, const char* tag, const std::string& name) {
  pugi::xml_node node = parent.append_child(tag);
  node.append_attribute("name") = name.c_str();
  return node;
}

/// `held` has, for each rank, the regions in which it has cells.
void write_blocks(const fs::path& path, const std::string& cycle, const Case& input,
                  const ByRank<int>& held) {
  pugi::xml_document document;
  pugi::xml_node parent = document.append_child("VTKFile");
  parent.append_attribute("type") = "vtkMultiBlockDataSet";
  parent.append_attribute("version") = "1.0";
  parent = parent.append_child("vtkMultiBlockDataSet");
  for (const char* name : {input.grid.name.c_str(), "Level0", "CellElementRegion"}) {
    parent = add_named(parent, "Block", name);
  }
  std::vector<pugi::xml_node> regions;
  for (const Region& region : input.regions)
    regions.push_back(add_named(parent, "Block", region.name));

  const int ranks = static_cast<int>(held.offsets.size()) - 1;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::string name = rank_name(rank, ranks);
    for (int k = held.offsets[rank]; k < held.offsets[rank + 1]; ++k) {
      add_named(regions[held.items[k]], "DataSet", name).append_attribute("file") =
          piece_path(cycle, input, held.items[k], name).c_str();
    }
  }
  WholeFile file(path);
  document.save(file.stream(), "  ");
  file.finish();
}

}  // namespace

PlotSeries::PlotSeries(fs::path folder, PlotOutput settings)
    : folder_(std::move(folder)), settings_(std::move(settings)) {}

void PlotSeries::write(const Snapshot& snapshot, double time, int cycle) {
  const Case& input = snapshot.input;
  const Mesh& mesh = snapshot.mesh;
  const std::string stamp = fmt::format("{:06}", cycle);
  const std::string rank = rank_name(rank_of(mesh.comm()), size_of(mesh.comm()));

  std::vector<std::vector<int>> cells(input.regions.size());
  for (int i = 0; i < mesh.owned(); ++i) cells[input.region_of_block[mesh.block[i]]].push_back(i);

  std::vector<int> held;
  collectively(mesh.comm(), [&] {
    for (int region = 0; region < static_cast<int>(cells.size()); ++region) {
      if (cells[region].empty()) continue;
      const fs::path path = folder_ / settings_.root / piece_path(stamp, input, region, rank);
      make_folder(path.parent_path());
      write_vtu(path, mesh, cells[region],
                cell_fields(snapshot, input.regions[region], cells[region], settings_.fields), time,
                settings_.ascii);
      held.push_back(region);
    }
  });

  const ByRank<int> all_held = gather(mesh.comm(), held);
  on_first_rank(mesh.comm(), [&] {
    const fs::path blocks = fs::path(settings_.root) / (stamp + ".vtm");
    make_folder(folder_ / settings_.root);
    write_blocks(folder_ / blocks, stamp, input, all_held);
    if (std::exchange(last_cycle_, cycle) != cycle) list_time(time, blocks);
  });
}

// Each entry overwrites the closing tags and adds them again, so the file is always well-formed and
// a long run does not write it over and over.
void PlotSeries::list_time(double time, const std::string& file) {
  const fs::path path = folder_ / (settings_.root + ".pvd");
  if (!collection_.is_open()) {
    collection_.open(path);
    collection_ << "<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  }
  pugi::xml_document entry;
  pugi::xml_node data_set = entry.append_child("DataSet");
  data_set.append_attribute("timestep") = fmt::to_string(time).c_str();
  data_set.append_attribute("file") = file.c_str();
  data_set.print(collection_);

  constexpr std::string_view closing = "</Collection>\n</VTKFile>\n";
  collection_ << closing << std::flush;
  collection_.seekp(-static_cast<std::streamoff>(closing.size()), std::ios::cur);
  if (!collection_) throw cannot_write(path);
}

}  // namespace flow3d
