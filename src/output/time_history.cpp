#include "output/time_history.hpp"

#include <numeric>

#include "core/checksum.hpp"
#include "core/config.hpp"
#include "output/hdf5_file.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

using Objects = Collection::Objects;

double as_bookmark(std::uint64_t checksum) { return static_cast<double>(checksum >> 12U); }

/// On rank 0, the order by id of the members gathered from all ranks. An inner face appears once.
std::vector<int> order_by_id(const Mesh& mesh, const std::vector<int>& members, bool sides,
                             std::uint64_t& sum_of_ids) {
  struct Place {
    GlobalIndex id;
    Vec3 centre;
  };
  const int faces = mesh.most_faces();
  std::vector<Place> own;
  own.reserve(members.size());
  for (const int i : members) {
    own.push_back(sides ? Place{mesh.id[mesh.cell_of(i)] * faces + i % faces, mesh.face(i).centre}
                        : Place{mesh.id[i], mesh.centre[i]});
  }
  const std::vector<Place> all = gather(mesh.comm(), own).items;
  std::vector<int> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return all[a].id < all[b].id; });
  for (const Place& place : all) sum_of_ids += static_cast<std::uint64_t>(place.id) + 1;
  if (!sides) return order;

  std::set<std::array<double, 3>> seen;
  std::vector<int> distinct;
  for (const int k : order) {
    if (seen.insert({all[k].centre[0], all[k].centre[1], all[k].centre[2]}).second)
      distinct.push_back(k);
  }
  return distinct;
}

void gather_in_order(MPI_Comm comm, const std::vector<int>& order, DataArray& array) {
  const auto reorder = [&](auto& values) {
    const auto all = gather(comm, values).items;
    values.clear();
    for (const std::ptrdiff_t k : order) {
      values.insert(values.end(), all.begin() + k * array.components,
                    all.begin() + (k + 1) * array.components);
    }
  };
  std::visit(reorder, array.values);
}

}  // namespace

TimeHistory::TimeHistory(const Mesh& mesh, const Case& input, Collection collection,
                         EmptySets empty_sets)
    : collection_(std::move(collection)) {
  if (collection_.objects == Objects::well) {
    sets_.emplace_back();
    const Well& well = input.wells[collection_.owner];
    objects_ = checksum(well.name, well.nodes.size());
    return;
  }
  const bool faces = collection_.objects == Objects::faces;
  Specification selection = collection_.selection;
  if (selection.sets.empty()) selection.sets = {{"all", Everywhere{}}};
  // facePressure exists only on the sides of simulated cells.
  if (collection_.field == "facePressure") selection = where_simulated(input, selection);
  const Selection chosen = (faces ? select_sides : select_cells)(mesh, selection, empty_sets);
  for (std::size_t s = 0; s < chosen.sets.size(); ++s) {
    sets_.push_back({collection_.selection.sets.empty() ? "" : " " + selection.sets[s].name,
                     chosen.sets[s], order_by_id(mesh, chosen.sets[s], faces, objects_)});
    objects_ = checksum(sets_.back().suffix, objects_ + (collection_.with_centres ? 1 : 0));
  }
}

bool TimeHistory::forget_other_records(Bookmarks& bookmarks) const {
  bool found = false;
  for (const std::string& file : collection_.files) {
    const std::string name = file + ".hdf5";
    const auto saved = bookmarks.find(name + ": " + collection_.field + ": objects");
    if (saved == bookmarks.end() || saved->second == as_bookmark(objects_)) continue;
    found = true;
    bookmarks.erase(name);
    bookmarks.erase(bookmarks.lower_bound(name + ":"), bookmarks.lower_bound(name + ";"));
  }
  return found;
}

std::vector<DataArray> TimeHistory::gather_fields(const Snapshot& snapshot, const Set& set) const {
  const std::string& field = collection_.field;
  std::vector<std::string> wanted{field};
  if (collection_.with_centres) wanted.insert(wanted.end(), {"elementCenter", "faceCenter"});

  std::vector<DataArray> arrays;
  collectively(snapshot.mesh.comm(), [&] {
    switch (collection_.objects) {
      case Objects::well: arrays = well_fields(snapshot, collection_.owner, wanted); break;
      case Objects::faces: arrays = face_fields(snapshot, set.members, wanted); break;
      case Objects::cells:
        arrays =
            cell_fields(snapshot, snapshot.input.regions[collection_.owner], set.members, wanted);
    }
  });
  for (DataArray& array : arrays) {
    if (collection_.objects != Objects::well)
      gather_in_order(snapshot.mesh.comm(), set.order, array);
    array.name = (array.name == field ? field : field + " " + array.name) + set.suffix;
  }
  return arrays;
}

void TimeHistory::record(Folder& folder, const Snapshot& snapshot, double time) {
  if (collection_.files.empty()) return;
  std::vector<DataArray> arrays;
  for (const Set& set : sets_) {
    for (DataArray& array : gather_fields(snapshot, set)) arrays.push_back(std::move(array));
  }
  arrays.push_back({collection_.field + " Time", 1, std::vector<double>{time}});
  on_first_rank(snapshot.mesh.comm(), [&] {
    for (const std::string& file : collection_.files) write(folder, file + ".hdf5", arrays, time);
  });
}

void TimeHistory::write(Folder& folder, const std::string& name,
                        const std::vector<DataArray>& arrays, double time) {
  if constexpr (config::has_hdf5) {
    claim(folder, name);
    std::error_code ignored;
    if (folder.bookmarks.count(name) == 0) std::filesystem::remove(folder.path / name, ignored);
    const std::string series = name + ": " + collection_.field;
    const auto add_record = [&](const std::filesystem::path& path) {
      const Hdf5File file(path);
      if (records_.count(name) == 0 && folder.bookmarks.count(series) > 0) {
        const std::vector<double> times = file.read(arrays.back().name);
        records_[name] = std::count_if(times.begin(), times.end(), within_bookmark(folder, series));
      }
      for (const DataArray& array : arrays) file.write(array, records_[name]);
      file.finish();
    };
    folder.twins.try_emplace(name, folder.path / name)
        .first->second.change(add_record, folder.sync);
    ++records_[name];
    folder.bookmarks[name] = time;
    folder.bookmarks[series + ": objects"] = as_bookmark(objects_);
    move_bookmark(folder, series, time, 1);
  }
}

}  // namespace flow3d
