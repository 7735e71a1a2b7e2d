
#include "bench/rock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/file_bytes.hpp"
#include "core/files.hpp"
#include "deck/numbers.hpp"

namespace flow3d::bench {
namespace {

constexpr Index3 spe10_cells{60, 220, 85};
constexpr Vec3 spe10_cell_size{20, 10, 2};  // ft

std::vector<double> read_permeabilities(const std::filesystem::path& path, std::size_t count) {
  std::vector<double> k = parse_numbers(decompressed(map_file(path)).bytes, path);
  if (k.size() != count) {
    throw bad_input(
        fmt::format("{} has {} numbers, and SPE10 has {}", path.string(), k.size(), count));
  }
  if (const auto least = std::min_element(k.begin(), k.end()); *least <= 0) {
    throw bad_input(fmt::format("{}: value {} is {}, but SPE10's permeabilities are positive",
                                path.string(), least - k.begin() + 1, *least));
  }
  return k;
}

/// Random values on a lattice of this spacing, in cells, with trilinear interpolation between.
double noise(int seed, const Index3& cell, const Index3& spacing) {
  double sum = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    Index3 knot{};
    double weight = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const double along = (cell[axis] % spacing[axis] + 0.5) / spacing[axis];
      const bool far = (corner >> axis & 1U) != 0;
      knot[axis] = cell[axis] / spacing[axis] + (far ? 1 : 0);
      weight *= far ? along : 1 - along;
    }
    sum += weight * random_at(seed, knot[0], knot[1], knot[2]);
  }
  return sum;
}

/// In mD. Channels follow the zero contours of a field that is stretched along y.
Vec3 channel_permeability(const Index3& cell) {
  const bool sand = std::abs(noise(1, cell, {12, 48, 6})) < 0.12;
  const double variation =
      0.7 * noise(2, cell, {4, 8, 2}) + 0.3 * random_at(3, cell[0], cell[1], cell[2]);
  const double k = std::pow(10.0, sand ? 3 + 1.5 * variation : -0.7 + 2.8 * variation);
  return {k, k, (sand ? 0.3 : 1e-4) * k};
}

}  // namespace

// By SplitMix64's mixing.
double random_at(std::uint64_t seed, std::uint64_t i, std::uint64_t j, std::uint64_t k) {
  std::uint64_t h = (i | j << 18U | k << 36U | seed << 54U) + 0x9E3779B97F4A7C15U;
  h = (h ^ (h >> 30U)) * 0xBF58476D1CE4E5B9U;
  h = (h ^ (h >> 27U)) * 0x94D049BB133111EBU;
  return std::ldexp(static_cast<double>(h ^ (h >> 31U)), -63) - 1;
}

Rock uniform_rock(int side) {
  return {{side, side, side}, {1, 1, 1}, [](const Index3& /*cell*/) { return Vec3{1, 1, 1}; }};
}

Rock spe10_rock(const std::filesystem::path& folder, int refinement) {
  const std::size_t n = product(spe10_cells);
  std::vector<double> k;
  if (std::filesystem::exists(folder / "spe_perm.dat")) {
    k = read_permeabilities(folder / "spe_perm.dat", 3 * n);
  } else {
    const std::vector<double> kx = read_permeabilities(folder / "spe10_kx.txt.xz", n);
    const std::vector<double> kz = read_permeabilities(folder / "spe10_kz.txt.xz", n);
    for (const std::vector<double>* part : {&kx, &kx, &kz})
      k.insert(k.end(), part->begin(), part->end());
  }

  const int R = refinement;
  return {{R * spe10_cells[0], R * spe10_cells[1], R * spe10_cells[2]},
          (1.0 / R) * spe10_cell_size,
          [k = std::move(k), n, R](const Index3& cell) {
            const auto i = Piece{{}, spe10_cells}.index_of({cell[0] / R, cell[1] / R, cell[2] / R});
            return Vec3{k[i], k[n + i], k[2 * n + i]};
          }};
}

Rock channel_rock(int side) { return {{side, side, side}, spe10_cell_size, channel_permeability}; }

}  // namespace flow3d::bench
