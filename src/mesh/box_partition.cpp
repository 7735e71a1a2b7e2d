#include <fmt/format.h>

#include "core/error.hpp"
#include "mesh/box.hpp"

namespace flow3d {
namespace {

bool fits(const Index3& split, const Index3& cells) {
  return split[0] <= cells[0] && split[1] <= cells[1] && split[2] <= cells[2];
}

GlobalIndex faces_cut(const Index3& split, const Index3& cells) {
  GlobalIndex faces = 0;
  for (int axis = 0; axis < 3; ++axis) faces += (split[axis] - 1) * (product(cells) / cells[axis]);
  return faces;
}

/// A tie keeps vertical columns whole, since thin layers couple most strongly along them.
std::optional<Index3> best_split(const Index3& cells, int ranks) {
  std::optional<Index3> best;
  for (int z = 1; z <= ranks; ++z) {
    if (ranks % z != 0) continue;
    for (int y = 1; y <= ranks / z; ++y) {
      const Index3 split{ranks / z / y, y, z};
      if (product(split) != ranks || !fits(split, cells)) continue;
      if (!best || faces_cut(split, cells) < faces_cut(*best, cells)) best = split;
    }
  }
  return best;
}

int slab_start(int slab, int cells, int slabs) {
  return static_cast<int>(GlobalIndex{slab} * cells / slabs);
}

int slab_of(int cell, int cells, int slabs) {
  return static_cast<int>((GlobalIndex{cell + 1} * slabs - 1) / cells);
}

}  // namespace

Index3 choose_split(const Index3& cells, int ranks, const std::optional<Index3>& wanted) {
  if (!wanted) {
    std::optional<Index3> best;
    for (int used = ranks; !best; --used) best = best_split(cells, used);
    return *best;
  }

  const Index3& split = *wanted;
  const std::string flags = fmt::format("-x {} -y {} -z {}", split[0], split[1], split[2]);
  if (!fits(split, cells)) {
    throw bad_input(
        fmt::format("{} cuts an axis of the {} x {} x {} mesh into more parts than it "
                    "has cells; leave these options out for an automatic split",
                    flags, cells[0], cells[1], cells[2]));
  }
  if (product(split) != ranks) {
    throw bad_input(
        fmt::format("{} makes {} parts for {} ranks; make the two equal, or leave these "
                    "options out for an automatic split",
                    flags, product(split), ranks));
  }
  return split;
}

Piece piece_of(int rank, const Index3& cells, const Index3& split) {
  Piece piece;
  if (rank >= product(split)) return piece;
  const Index3 slab{rank % split[0], rank / split[0] % split[1], rank / split[0] / split[1]};
  for (int axis = 0; axis < 3; ++axis) {
    piece.first[axis] = slab_start(slab[axis], cells[axis], split[axis]);
    piece.size[axis] = slab_start(slab[axis] + 1, cells[axis], split[axis]) - piece.first[axis];
  }
  return piece;
}

int owner_of(const Index3& cell, const Index3& cells, const Index3& split) {
  int rank = 0;
  for (int axis = 2; axis >= 0; --axis) {
    rank = rank * split[axis] + slab_of(cell[axis], cells[axis], split[axis]);
  }
  return rank;
}

}  // namespace flow3d
