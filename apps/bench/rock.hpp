#pragma once

// The permeability fields of the benchmarks.

#include <filesystem>
#include <functional>

#include "core/vec3.hpp"
#include "mesh/box.hpp"

namespace flow3d::bench {

/// A box of equal cells, each with its kx, ky and kz.
struct Rock {
  Index3 cells;
  Vec3 cell_size;
  std::function<Vec3(const Index3& cell)> permeability;
};

/// From -1 to 1, and the same on every machine.
double random_at(std::uint64_t seed, std::uint64_t i, std::uint64_t j, std::uint64_t k);

Rock uniform_rock(int side);

/// SPE10 model 2, with each cell cut into `refinement` parts along each axis. The folder holds
/// spe_perm.dat, or spe10_kx.txt.xz and spe10_kz.txt.xz.
Rock spe10_rock(const std::filesystem::path& folder, int refinement);

/// Winding sand channels in shale, with SPE10's cell shape, contrast and anisotropy. It is the same
/// on every machine, and a larger one holds more channels.
Rock channel_rock(int side);

}  // namespace flow3d::bench
