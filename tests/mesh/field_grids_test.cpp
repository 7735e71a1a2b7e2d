// Two corner-point grids, against the tables that OPM Flow made of them.

#include "core/file_bytes.hpp"
#include "simulation/input.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/grdecl.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

class FieldGrids : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const fs::path folder =
        fs::path(setting("FLOW3D_REFERENCE_DIR")) / "reference/corner-point" / GetParam();
    if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
    for (const fs::path& path : fs::directory_iterator(folder))
      scratch_.write(path.extension() == ".xz" ? path.stem() : path.filename(),
                     std::string(decompressed(map_file(path)).bytes));
    input_ = read_case({scratch_ / (GetParam() + ".xml")});
  }

  Scratch scratch_;
  Case input_;
};

GlobalIndex id_in(const Record& row, const char* column = "id") {
  return std::llround(row[column]);
}

/// A field of the owned cells, on every rank.
std::map<GlobalIndex, double> by_ids(const Mesh& mesh, const std::function<double(int)>& field) {
  Values own;
  own.reserve(mesh.owned());
  for (int i = 0; i < mesh.owned(); ++i) own.push_back(field(i));
  const Values all = all_gather(mesh.comm(), own).items;
  std::map<GlobalIndex, double> values;
  for (const GlobalIndex id : all_gather(mesh.comm(), mesh.id).items)
    values.emplace(id, all[values.size()]);
  return values;
}

TEST_P(FieldGrids, HaveFlowsCellsConnectionsAndWellIndices) {
  const Mesh mesh = mesh_of(input_);
  cut_intervals(mesh, input_);
  const InitialFields fields = make_initial_fields(mesh, input_, EmptySets::refuse);

  const auto pores = by_ids(mesh, [&](int i) { return mesh.volume[i] * fields.porosity[i]; });
  const auto depths = by_ids(mesh, [&](int i) { return -mesh.centre[i][2]; });
  const std::vector<Record> cells = records_of(scratch_ / "flow_pore_volumes.csv");
  ASSERT_EQ(pores.size(), cells.size());
  for (const Record& row : cells) {
    ASSERT_NEAR(pores.at(id_in(row)) / row["pore_volume_m3"], 1, 1e-5) << id_in(row);
    ASSERT_NEAR(depths.at(id_in(row)), row["depth_m"], 1e-3);
  }

  constexpr double least = 1e-18;
  auto T = transmissibilities(mesh, fields, input_);
  for (const Record& row : records_of(scratch_ / "flow_connections.csv")) {
    const std::pair pair{id_in(row, "id1"), id_in(row, "id2")};
    const double expected = row["transmissibility_m3"];
    ASSERT_NEAR(T[pair], expected, expected > least ? 1e-5 * expected : least)
        << pair.first << " " << pair.second;
    T.erase(pair);
  }
  for (const auto& [pair, value] : T) ASSERT_LT(value, least) << pair.first << " " << pair.second;

  std::map<std::pair<std::string, GlobalIndex>, double> indices;
  for (const Completion& each : complete_wells(mesh, fields, input_))
    indices[{input_.wells[each.well].name, each.id}] += each.index;
  const std::vector<Record> perforations = records_of(scratch_ / "flow_well_indices.csv");
  EXPECT_EQ(indices.size(), perforations.size());
  for (const Record& row : perforations)
    EXPECT_NEAR((indices[{row.text.at("well"), id_in(row)}]) / row["well_index_m3"], 1, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(Each, FieldGrids, testing::Values("faulted_dome", "reek"));

}  // namespace
}  // namespace flow3d::test
