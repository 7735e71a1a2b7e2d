#include "output/case_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>

#include "core/host_loops.hpp"
#include "core/log.hpp"
#include "flow/fields.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// m^2. Loose gravel is near this, and any permeability given in millidarcy far above it.
constexpr double highest_likely_permeability = 1e-7;

/// Of two-point fluxes, in per cent.
constexpr double largest_harmless_error = 5;

std::string counted(GlobalIndex count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

template <class Test>
GlobalIndex count_cells(const Mesh& mesh, const Test& takes_block) {
  return global_sum<GlobalIndex>(
      mesh.comm(),
      std::count_if(mesh.block.begin(), mesh.block.begin() + mesh.owned(), takes_block));
}

GlobalIndex count_inner(const Mesh& mesh, const std::vector<int>& sides) {
  return global_sum<GlobalIndex>(
      mesh.comm(),
      std::count_if(sides.begin(), sides.end(), [&](int side) { return mesh.is_inner(side); }));
}

/// An inner face in a set is often a mistake.
std::string sides_in_words(const Mesh& mesh, const Selection& selection) {
  GlobalIndex inner = 0;
  for (const std::vector<int>& sides : selection.sets) inner += count_inner(mesh, sides);
  return counted(selection.total, "cell face") +
         (inner > 0 ? fmt::format(", {} of them inside the mesh", inner) : "");
}

std::string amount(const Specification& entry, double value, std::string_view unit) {
  return fmt::format("{:g} {}{}", value, unit, entry.function ? ", times its function," : "");
}

std::string window(const Specification& entry) {
  const Specification always;
  std::vector<std::string> bounds;
  if (entry.begin > always.begin) bounds.push_back(fmt::format("from {:g} s", entry.begin));
  if (entry.end < always.end) bounds.push_back(fmt::format("until {:g} s", entry.end));
  return bounds.empty() ? "" : fmt::format(", {}", fmt::join(bounds, " "));
}

std::string span(const std::vector<double>& values) {
  const auto [min, max] = std::minmax_element(values.begin(), values.end());
  return flow3d::span({*min, *max});
}

/// The temperature of the fluid that a source or an aquifer gives.
std::string inflow_in_words(const Case& input, const Specification& entry) {
  if (!input.heat) return "";
  if (entry.temperature) return fmt::format("; what enters is at {:g} degrees", *entry.temperature);
  return "; what enters has its cell's initial temperature";
}

void log_well(const Well& well, const std::vector<double>& indices) {
  const WellControls& controls = well.controls;
  const std::string rate =
      fmt::format("{} m^3/s at {}", span(controls.rate.values),
                  controls.rate_at_surface ? fmt::format("{:g} Pa", controls.surface_pressure)
                                           : "the well's pressure");
  const std::string bhp = fmt::format("a BHP of {} Pa at z = {:g} m", span(controls.bhp.values),
                                      controls.reference_elevation);
  const bool by_rate = controls.first_control == Control::rate;
  log_line("well       '{}' {} {}, limited to {}; {}, of index {} m^3{}", well.name,
           controls.injector ? "injects" : "produces", by_rate ? rate : "at " + bhp,
           by_rate ? bhp : rate, counted(static_cast<GlobalIndex>(indices.size()), "perforation"),
           span(indices),
           controls.injection_temperature
               ? fmt::format("; at {:g} degrees", *controls.injection_temperature)
               : "");
}

}  // namespace

std::string span(Extremes range) {
  if (range.min == range.max) return fmt::format("{:g}", range.min);
  return fmt::format("{:g} to {:g}", range.min, range.max);
}

GlobalIndex count_simulated_cells(const Mesh& mesh, const Case& input) {
  const std::vector<bool> simulated = simulated_blocks(input);
  return count_cells(mesh, [&](int block) { return simulated[block]; });
}

Extremes range_of(const Mesh& mesh, const Case& input, const std::function<double(int)>& value_of) {
  const std::vector<bool> simulated = simulated_blocks(input);
  std::vector<double> ends;
  std::mutex mutex;
  in_chunks(mesh.owned(), [&](std::size_t begin, std::size_t end) {
    Extremes range{HUGE_VAL, -HUGE_VAL};
    for (std::size_t i = begin; i < end; ++i) {
      if (!simulated[mesh.block[i]]) continue;
      const double value = value_of(static_cast<int>(i));
      range = {std::min(range.min, value), std::max(range.max, value)};
    }
    const std::lock_guard lock(mutex);
    if (range.min <= range.max) ends.insert(ends.end(), {range.min, range.max});
  });
  return global_extremes(mesh.comm(), ends);
}

void log_fields(const Mesh& mesh, const Case& input, const InitialFields& fields) {
  const auto range_along = [&](int axis) {
    return range_of(mesh, input, [&](int i) {
      return permeability_of(input.region_of(mesh.block[i]).material, fields, i,
                             fields.pressure[i])[axis];
    });
  };
  const Extremes pressure = range_of(mesh, input, [&](int i) { return fields.pressure[i]; });
  const Extremes porosity = range_of(mesh, input, [&](int i) { return fields.porosity[i]; });
  const std::array k{range_along(0), range_along(1), range_along(2)};
  log_line("fields     pressure {} Pa; porosity {}; kx {}, ky {}, kz {} m^2", span(pressure),
           span(porosity), span(k[0]), span(k[1]), span(k[2]));
  if (input.heat) {
    log_line("heat       the temperature is {}",
             span(range_of(mesh, input, [&](int i) { return fields.temperature[i]; })));
  }
  if (std::max({k[0].max, k[1].max, k[2].max}) > highest_likely_permeability) {
    warn("the permeability looks like millidarcy; decks take m^2, and 1 mD is 9.869233e-16 m^2");
  }
  // That of a corner-point grid has been checked, and includes MULTPV.
  if (porosity.max > 1 && !mesh.is_corner_point())
    warn("the porosity exceeds 1; decks take a fraction, not a percentage");
}

void log_skew(const Mesh& mesh, const Case& input, const InitialFields& fields) {
  if (input.inner_product || !(input.mesh.file || input.mesh.borehole)) return;
  const Skew skew = measure_skew(mesh, fields, input);
  if (skew.worst_cell < 0) return;
  log_line(
      "skew       the mesh is {:.1f} degrees from K-orthogonal on average, and {:.1f} in cell {}",
      skew.mean, skew.worst, skew.worst_cell);
  const Vec3 error = 100 * skew.flux_error;
  log_line(
      "fluxes     for a linear pressure along x, y or z, they are off by {:.1f}%, {:.1f}% and "
      "{:.1f}%",
      error[0], error[1], error[2]);
  const double worst = std::max({error[0], error[1], error[2]});
  if (input.heat && worst > largest_harmless_error)
    warn(
        "two-point fluxes are off by up to {:.0f}% on this mesh, however fine it is made; heat "
        "needs one that is nearer to K-orthogonal",
        worst);
  if (worst < 0.05 || input.heat) return;
  log_line(
      "           mimetic fluxes have no such error. For them, replace two of the deck's lines:");
  log_line(
      "             <SinglePhaseHybridFVM ...> for <SinglePhaseFVM ...>, and likewise its closing "
      "tag");
  log_line(
      R"(             <HybridMimeticDiscretization name="{}" innerProductType="quasiTPFA"/> for <TwoPointFluxApproximation .../>)",
      input.discretization_name);
  if (worst > largest_harmless_error) {
    warn(
        "the mesh is {:.0f} degrees from K-orthogonal on average, and two-point fluxes are off by "
        "up to {:.0f}% on it, however fine it is made; <SinglePhaseHybridFVM> mends that",
        skew.mean, worst);
  }
}

void log_conditions(const Mesh& mesh, const Case& input, const Placement& placement) {
  const auto log_held = [&](const std::vector<Specification>& entries,
                            const std::vector<Selection>& selections, const char* unit,
                            bool on_faces) {
    for (std::size_t k = 0; k < entries.size(); ++k) {
      const Specification& entry = entries[k];
      log_line("condition  '{}' holds {} {}{}", entry.name, amount(entry, entry.scale, unit),
               on_faces ? "on " + sides_in_words(mesh, selections[k])
                        : "in " + counted(selections[k].total, "cell"),
               window(entry));
    }
  };
  log_held(input.dirichlet, placement.dirichlet, "Pa", false);
  for (std::size_t k = 0; k < input.sources.size(); ++k) {
    const Specification& source = input.sources[k];
    log_line("condition  '{}' {} {} shared by {}{}{}", source.name,
             source.scale < 0 ? "injects" : "withdraws",
             amount(source, std::abs(source.scale), "kg/s"),
             counted(placement.sources[k].total, "cell"), window(source),
             inflow_in_words(input, source));
  }
  log_held(input.face_pressures, placement.face_pressures, "Pa", true);
  log_held(input.cell_temperatures, placement.cell_temperatures, "degrees", false);
  log_held(input.face_temperatures, placement.face_temperatures, "degrees", true);
  for (std::size_t k = 0; k < input.aquifers.size(); ++k) {
    const Aquifer& aquifer = input.aquifers[k];
    log_line(
        "aquifer    '{}' starts at {:g} Pa at z = {:g} m, with {:g} m^3/Pa and a time constant of "
        "{:g} s, behind {}{}{}",
        aquifer.faces.name, aquifer.pressure, aquifer.elevation, aquifer.capacity,
        aquifer.time_constant, sides_in_words(mesh, placement.aquifers[k]), window(aquifer.faces),
        inflow_in_words(input, aquifer.faces));
  }
  std::vector<std::vector<double>> indices(input.wells.size());
  for (const Completion& completion : placement.completions)
    indices[completion.well].push_back(completion.index);
  for (std::size_t w = 0; w < indices.size(); ++w) log_well(input.wells[w], indices[w]);
}

void log_sets(const Mesh& mesh, const Case& input) {
  for (const Region& region : input.regions) {
    const GlobalIndex cells =
        count_cells(mesh, [&](int block) { return &input.region_of(block) == &region; });
    log_line(
        "region     '{}' has {}, {}", region.name, counted(cells, "cell"),
        region.simulated ? fmt::format("filled with '{}'", region.fluid_name) : "not simulated");
  }
  const std::vector<bool> all(input.region_of_block.size(), true);
  for (const NamedShape& set : input.sets) {
    const auto cells = static_cast<GlobalIndex>(cells_inside(mesh, set.shape, all).size());
    const std::vector<int> sides = sides_inside(mesh, set.shape, all);
    const GlobalIndex faces = global_sum(mesh.comm(), static_cast<GlobalIndex>(sides.size())) -
                              count_inner(mesh, sides) / 2;
    log_line("set        '{}' has {} and {}", set.name,
             counted(global_sum(mesh.comm(), cells), "cell"), counted(faces, "face"));
  }
}

}  // namespace flow3d
