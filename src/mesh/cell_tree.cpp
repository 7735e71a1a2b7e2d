#include "mesh/cell_tree.hpp"

#include "core/host_loops.hpp"

namespace flow3d {
namespace {

constexpr std::size_t branches = 4;

}  // namespace

CellTree::CellTree(const CellRows& cell_nodes, const std::vector<Vec3>& nodes) {
  const std::vector<int>& all = cell_nodes.values;
  if (all.empty()) return;
  const std::size_t per_run = std::size_t{cells_per_run} * cell_nodes.width;
  std::vector<Box>& runs = levels_.emplace_back((all.size() + per_run - 1) / per_run);
  for_each_on_host(runs.size(), [&](std::size_t run) {
    Box box = empty_box;
    for (std::size_t k = run * per_run; k < std::min(all.size(), (run + 1) * per_run); ++k) {
      if (all[k] != no_node) extend(box, nodes[all[k]]);
    }
    runs[run] = box;
  });
  while (levels_.back().size() > 1) {
    const std::vector<Box>& below = levels_.back();
    std::vector<Box> above((below.size() + branches - 1) / branches, empty_box);
    for (std::size_t k = 0; k < below.size(); ++k) {
      extend(above[k / branches], below[k].min);
      extend(above[k / branches], below[k].max);
    }
    levels_.push_back(std::move(above));
  }
}

std::vector<int> CellTree::runs_near(const Shape& shape) const {
  std::vector<int> runs;
  if (!levels_.empty()) descend(shape, levels_.size() - 1, 0, runs);
  return runs;
}

void CellTree::descend(const Shape& shape, std::size_t level, std::size_t box,
                       std::vector<int>& runs) const {
  if (box >= levels_[level].size() || !may_touch(shape, levels_[level][box])) return;
  if (level == 0) return runs.push_back(static_cast<int>(box) * cells_per_run);
  for (std::size_t k = 0; k < branches; ++k) descend(shape, level - 1, box * branches + k, runs);
}

}  // namespace flow3d
