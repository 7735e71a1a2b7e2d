#include "flow/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "flow/well_index.hpp"
#include "mesh/locate.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

std::string in_words(const Well& well, const Perforation& perforation) {
  return fmt::format("the perforation '{}' of '{}', at ({:g}),", perforation.name, well.name,
                     fmt::join(perforation.point.values, ", "));
}

Error not_found(const Mesh& mesh, const Case& input, const Well& well,
                const Perforation& perforation) {
  const std::vector<bool> all(input.region_of_block.size(), true);
  const std::string problem =
      locate(mesh, {perforation.point}, all).front().found
          ? "is in a region that is not among the solver's targetRegions"
          : "is outside the mesh, which spans " + extent(mesh.lower, mesh.upper);
  return bad_input(perforation.where,
                   fmt::format("{} {}; change its distanceFromHead, or move the well",
                               in_words(well, perforation), problem));
}

double index_of(const Well& well, const Perforation& perforation, const Mesh& mesh, int cell,
                const Vec3& k) {
  if (perforation.index >= 0) return perforation.index;
  const Vec3 direction = well.nodes[perforation.element + 1] - well.nodes[perforation.element];
  const WellIndex index =
      peaceman(mesh.cell(cell), mesh.nodes.data(), k, direction, well.radius, perforation.skin);
  std::string problem;
  if (!std::isfinite(index.radius)) {
    problem = "is in a cell without permeability across the well";
  } else if (index.radius < well.radius) {
    problem =
        fmt::format("is in a cell whose equivalent radius, {:g} m, is below the well's, {:g} m",
                    index.radius, well.radius);
  } else if (!(index.value > 0 && std::isfinite(index.value))) {
    problem =
        fmt::format("has a skinFactor that leaves no positive well index: it must exceed {:g}",
                    -std::log(index.radius / well.radius));
  } else {
    return index.value;
  }
  throw bad_input(perforation.where, fmt::format("{} {}; change that, or give its transmissibility",
                                                 in_words(well, perforation), problem));
}

}  // namespace

std::vector<Completion> complete_wells(const Mesh& mesh, const InitialFields& fields,
                                       const Case& input) {
  std::vector<std::pair<int, const Perforation*>> perforations;
  std::vector<Vec3> points;
  for (std::size_t w = 0; w < input.wells.size(); ++w) {
    for (const Perforation& perforation : input.wells[w].perforations) {
      perforations.emplace_back(w, &perforation);
      points.push_back(perforation.point);
    }
  }
  const std::vector<Place> places = locate(mesh, points, simulated_blocks(input));

  struct Numbered {
    std::size_t number;
    Completion completion;
  };
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (!places[k].found)
      throw not_found(mesh, input, input.wells[perforations[k].first], *perforations[k].second);
  }
  std::vector<Numbered> own;
  collectively(mesh.comm(), [&] {
    for (std::size_t k = 0; k < places.size(); ++k) {
      const int i = places[k].cell;
      if (i < 0) continue;
      const auto [well, perforation] = perforations[k];
      const int region = input.region_of_block[mesh.block[i]];
      const Vec3 K = permeability_of(input.regions[region].material, fields, i, fields.pressure[i]);
      const double index = index_of(input.wells[well], *perforation, mesh, i, K);
      own.push_back({k, {well, mesh.halo->to_global(i), mesh.id[i], region, index}});
    }
  });

  std::vector<Completion> completions(places.size());
  for (const Numbered& each : all_gather(mesh.comm(), own).items)
    completions[each.number] = each.completion;

  // Peaceman's index is that of the whole cell, however many of a well's perforations are in it.
  std::map<std::pair<int, GlobalIndex>, std::vector<double*>> sharing;
  for (std::size_t k = 0; k < completions.size(); ++k) {
    Completion& each = completions[k];
    if (perforations[k].second->index < 0) sharing[{each.well, each.id}].push_back(&each.index);
  }
  for (const auto& [cell, indices] : sharing) {
    for (double* index : indices) *index /= static_cast<double>(indices.size());
  }
  return completions;
}

}  // namespace flow3d
