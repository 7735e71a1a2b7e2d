#include "support/grdecl.hpp"

#include <fmt/format.h>

#include "mesh/corner_point/grid.hpp"
#include "support/files.hpp"

namespace flow3d::test {

std::string grdecl(const Index3& size, const Depth& depth) {
  std::string text = fmt::format("SPECGRID\n{} {} {} 1 F /\nCOORD\n", size[0], size[1], size[2]);
  for_each_cell({{}, {size[0] + 1, size[1] + 1, 1}}, [&](int /*index*/, const Index3& pillar) {
    text += fmt::format("{0} {1} 0 {0} {1} 500\n", 10 * pillar[0], 20 * pillar[1]);
  });
  text += "/\nZCORN\n";
  for_each_cell(
      {{}, {2 * size[0], 2 * size[1], 2 * size[2]}}, [&](int /*index*/, const Index3& at) {
        const Index3 corner{(at[0] + 1) / 2, (at[1] + 1) / 2, (at[2] + 1) / 2};
        text += fmt::format("{}\n", depth ? depth(corner, {at[0] / 2, at[1] / 2, at[2] / 2})
                                          : 100.0 + 2 * corner[2]);
      });
  return text + "/\n";
}

Case grid_case(const std::string& text) {
  const Scratch scratch;
  Case input = box_case({1, 1, 1}, {1, 1, 1});
  input.mesh.file = std::make_shared<WholeMesh>(
      corner_point::make_mesh(corner_point::read_grid({scratch.write("grid.grdecl", text)})));
  return input;
}

std::map<std::pair<GlobalIndex, GlobalIndex>, double> transmissibilities(
    const Mesh& mesh, const InitialFields& fields, const Case& input) {
  const Matrix T = make_model(space, mesh, fields, input).pattern.matrix;
  const std::vector<GlobalIndex> ids = all_gather(mesh.comm(), mesh.id).items;
  std::map<std::pair<GlobalIndex, GlobalIndex>, double> found;
  for (const auto& [i, j, value] : all_gather(mesh.comm(), entries_of(T)).items) {
    if (value != 0 && ids[i] < ids[j]) found[{ids[i], ids[j]}] = value;
  }
  return found;
}

}  // namespace flow3d::test
