#include <fmt/format.h>

#include <optional>

#include "core/files.hpp"
#include "output/by_id.hpp"
#include "output/outputs.hpp"

namespace flow3d {

void write_final_state(const std::filesystem::path& path, const Mesh& mesh, const Case& input,
                       const std::vector<double>& pressure, GlobalIndex batch) {
  struct Row {
    GlobalIndex id;
    Vec3 centre;
    double pressure;
  };
  std::optional<WholeFile> file;
  const auto row_of = [&](int i) { return Row{mesh.id[i], mesh.centre[i], pressure[i]}; };
  const auto write = [&](const std::vector<Row>& rows) {
    for (const auto& [id, centre, p] : rows) {
      file->stream() << fmt::format("{},{},{},{},{}\n", id, centre[0], centre[1], centre[2], p);
    }
  };
  on_first_rank(mesh.comm(), [&] { file.emplace(path).stream() << final_state_header << '\n'; });
  gather_by_id(mesh, cells_by_id(mesh, input), row_of, write, batch);
  on_first_rank(mesh.comm(), [&] { file->finish(); });
}

}  // namespace flow3d
