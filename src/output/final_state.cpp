#include <fmt/format.h>

#include <optional>

#include "core/files.hpp"
#include "output/by_id.hpp"
#include "output/outputs.hpp"

namespace flow3d {

void write_final_state(const std::filesystem::path& path, const Mesh& mesh, const Case& input,
                       const std::vector<std::vector<double>>& fields, GlobalIndex batch) {
  struct Row {
    GlobalIndex id;
    Vec3 centre;
    double pressure, temperature;
  };
  std::optional<WholeFile> file;
  const auto row_of = [&](int i) {
    return Row{mesh.id[i], mesh.centre[i], fields.front()[i], fields.back()[i]};
  };
  const auto write = [&](const std::vector<Row>& rows) {
    for (const auto& [id, centre, p, T] : rows) {
      file->stream() << fmt::format("{},{},{},{},{}", id, centre[0], centre[1], centre[2], p)
                     << (input.heat ? fmt::format(",{}\n", T) : "\n");
    }
  };
  on_first_rank(mesh.comm(), [&] {
    file.emplace(path).stream() << final_state_header << (input.heat ? ",temperature\n" : "\n");
  });
  gather_by_id(mesh, cells_by_id(mesh, input), row_of, write, batch);
  on_first_rank(mesh.comm(), [&] { file->finish(); });
}

}  // namespace flow3d
