// dp/dz = rho(p, T) g_z, by the trapezoidal rule between evenly spaced knots, as in GEOS.

#include <fmt/format.h>

#include <utility>

#include "core/host_loops.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "flow/fields.hpp"
#include "flow/heat/laws.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

constexpr double max_knots = 1e7;

/// The mean temperature of the cells at each elevation, in thin slices.
Table mean_temperatures(const Mesh& mesh, const std::vector<bool>& blocks,
                        const OptionalField& temperature, double low, double high) {
  constexpr int slices = 10'000;
  std::vector<Vec3> sums(slices + 1);  // Of V, V z and V T.
  for (int i = 0; i < mesh.owned(); ++i) {
    if (!blocks[mesh.block[i]]) continue;
    const double z = mesh.centre[i][2];
    Vec3& sum = sums[high > low ? std::lround(slices * (z - low) / (high - low)) : 0];
    sum = sum + mesh.volume[i] * Vec3{1, z, temperature[i]};
  }
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), 3 * (slices + 1), MPI_DOUBLE, MPI_SUM, mesh.comm());
  Table table{{{}}, {}};
  std::vector<double>& z = table.axes[0];
  for (const Vec3& sum : sums) {
    if (sum[0] == 0 || (!z.empty() && sum[1] / sum[0] <= z.back())) continue;
    z.push_back(sum[1] / sum[0]);
    table.values.push_back(sum[2] / sum[0]);
  }
  return z.empty() ? Table{{{0}}, {0}} : table;
}

/// Solves p_b = p_a + (rho_a + rho(p_b)) g dz / 2 by fixed-point iteration, for the fluid at b.
double step_from(double p_a, double rho_a, double g_dz, const Fluid& fluid,
                 const Equilibrium& equilibrium) {
  double p = p_a + rho_a * g_dz;
  for (int k = 0; k < equilibrium.max_iterations; ++k) {
    const double previous = std::exchange(p, p_a + 0.5 * (rho_a + density(fluid, p).value) * g_dz);
    if (std::abs(p - previous) < equilibrium.tolerance) return p;
  }
  throw bad_input(equilibrium.where,
                  fmt::format("'{}' does not settle to {} Pa in {} iterations; raise "
                              "maxNumberOfEquilibrationIterations, or lower "
                              "elevationIncrementInHydrostaticPressureTable",
                              equilibrium.name, equilibrium.tolerance, equilibrium.max_iterations));
}

Table pressure_table(const Equilibrium& equilibrium, const Region& region, const Table& temperature,
                     double g, double low, double high) {
  const double h = std::min(equilibrium.spacing, high - low);
  const double intervals = h > 0 ? std::ceil((high - low) / h) : 0;
  if (intervals > max_knots) {
    throw bad_input(equilibrium.where,
                    fmt::format("from {:g} to {:g} m, '{}' needs over {:g} knots; raise "
                                "elevationIncrementInHydrostaticPressureTable",
                                low, high, equilibrium.name, max_knots));
  }
  std::vector<double> z(static_cast<std::size_t>(intervals) + 1);
  for (std::size_t k = 0; k < z.size(); ++k) z[k] = low + static_cast<double>(k) * h;

  std::vector<double> p(z.size());
  const auto fluid_at = [&](double elevation) {
    return at_temperature(region.material.fluid, region.thermal.fluid,
                          value_at(temperature, elevation));
  };
  const auto step = [&](double p_a, double z_a, double dz) {
    return step_from(p_a, density(fluid_at(z_a), p_a).value, g * dz, fluid_at(z_a + dz),
                     equilibrium);
  };
  const std::size_t first =
      std::lower_bound(z.begin(), z.end() - 1, equilibrium.datum_elevation) - z.begin();
  p[first] = step(equilibrium.datum_pressure, equilibrium.datum_elevation,
                  z[first] - equilibrium.datum_elevation);
  for (std::size_t k = first + 1; k < z.size(); ++k) p[k] = step(p[k - 1], z[k - 1], h);
  for (std::size_t k = first; k-- > 0;) p[k] = step(p[k + 1], z[k + 1], -h);
  return {{z}, p};
}

}  // namespace

void equilibrate(const Mesh& mesh, const Case& input, const Equilibrium& equilibrium,
                 InitialFields& fields) {
  const std::vector<bool> blocks = simulated_blocks(input, equilibrium.blocks);
  if (!contains(blocks, true)) {
    warn("{}: '{}' has no effect outside the solver's targetRegions", to_string(equilibrium.where),
         equilibrium.name);
  }
  double low = equilibrium.datum_elevation;
  double high = low;
  for (int i = 0; i < mesh.owned(); ++i) {
    if (!equilibrium.blocks[mesh.block[i]]) continue;
    low = std::min(low, mesh.centre[i][2]);
    high = std::max(high, mesh.centre[i][2]);
  }
  low = global_min(mesh.comm(), low);
  high = global_max(mesh.comm(), high);

  Table temperature = equilibrium.temperature.value_or(Table{{{0}}, {0}});
  if (input.heat && !equilibrium.temperature)
    temperature = mean_temperatures(mesh, blocks, fields.temperature, low, high);

  std::vector<Table> tables(input.regions.size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    const int region = input.region_of_block[block];
    if (!blocks[block] || !tables[region].values.empty()) continue;
    tables[region] = pressure_table(equilibrium, input.regions[region], temperature,
                                    input.gravity[2], low, high);
  }
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    const int block = mesh.block[i];
    if (!blocks[block]) return;
    const double z = mesh.centre[i][2];
    fields.pressure[i] = value_at(tables[input.region_of_block[block]], z);
    if (equilibrium.temperature) fields.temperature.values[i] = value_at(temperature, z);
  });
}

}  // namespace flow3d
