// dp/dz = rho(p) g_z, by the trapezoidal rule between evenly spaced knots, as in GEOS.

#include <fmt/format.h>

#include <utility>

#include "core/host_loops.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "flow/fields.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

constexpr double max_knots = 1e7;

/// Solves p_b = p_a + (rho_a + rho(p_b)) g dz / 2 by fixed-point iteration.
double step_from(double p_a, double g_dz, const Fluid& fluid, const Equilibrium& equilibrium) {
  const double rho_a = density(fluid, p_a).value;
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

Table pressure_table(const Equilibrium& equilibrium, const Fluid& fluid, double g, double low,
                     double high) {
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
  const auto step = [&](double p_a, double dz) {
    return step_from(p_a, g * dz, fluid, equilibrium);
  };
  const std::size_t first =
      std::lower_bound(z.begin(), z.end() - 1, equilibrium.datum_elevation) - z.begin();
  p[first] = step(equilibrium.datum_pressure, z[first] - equilibrium.datum_elevation);
  for (std::size_t k = first + 1; k < z.size(); ++k) p[k] = step(p[k - 1], h);
  for (std::size_t k = first; k-- > 0;) p[k] = step(p[k + 1], -h);
  return {{z}, p};
}

}  // namespace

void equilibrate(const Mesh& mesh, const Case& input, const Equilibrium& equilibrium,
                 std::vector<double>& pressure) {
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

  std::vector<Table> tables(input.regions.size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    const int region = input.region_of_block[block];
    if (!blocks[block] || !tables[region].values.empty()) continue;
    tables[region] = pressure_table(equilibrium, input.regions[region].material.fluid,
                                    input.gravity[2], low, high);
  }
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    const int block = mesh.block[i];
    if (blocks[block])
      pressure[i] = value_at(tables[input.region_of_block[block]], mesh.centre[i][2]);
  });
}

}  // namespace flow3d
