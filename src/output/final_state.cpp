#include "output/final_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "core/files.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

struct Row {
  GlobalIndex id;
  Vec3 centre;
  double pressure;
};

}  // namespace

void write_final_state(const std::filesystem::path& path, const Mesh& mesh,
                       const std::vector<double>& pressure, GlobalIndex batch) {
  constexpr GlobalIndex none = std::numeric_limits<GlobalIndex>::max();
  std::vector<int> order(mesh.owned());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return mesh.id[a] < mesh.id[b]; });

  std::optional<WholeFile> file;
  on_first_rank(mesh.comm(), [&] { file.emplace(path).stream() << "id,x,y,z,pressure\n"; });
  for (auto next = order.begin();;) {
    const GlobalIndex first = global_min(mesh.comm(), next == order.end() ? none : mesh.id[*next]);
    if (first == none) break;
    std::vector<Row> own;
    for (; next != order.end() && mesh.id[*next] < first + batch; ++next) {
      own.push_back({mesh.id[*next], mesh.centre[*next], pressure[*next]});
    }

    std::vector<Row> rows = gather(mesh.comm(), std::move(own)).items;
    std::sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) { return a.id < b.id; });
    for (const auto& [id, centre, p] : rows) {
      file->stream() << fmt::format("{},{},{},{},{}\n", id, centre[0], centre[1], centre[2], p);
    }
  }
  on_first_rank(mesh.comm(), [&] { file->finish(); });
}

}  // namespace flow3d
