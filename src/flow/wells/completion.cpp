#include "flow/wells/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <vector>

#include "flow/wells/well_index.hpp"
#include "mesh/sets.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

std::string in_words(const Well& well, const Perforation& perforation) {
  return fmt::format("the perforation '{}' of '{}', at ({:g}),", perforation.name, well.name,
                     fmt::join(perforation.place().values, ", "));
}

Error not_found(const Mesh& mesh, const Case& input, const Well& well,
                const Perforation& perforation) {
  const std::vector<bool> all(input.region_of_block.size(), true);
  const std::string problem =
      locate(mesh, {perforation.place()}, all).front().found
          ? "is in a region that is not among the solver's targetRegions"
          : "is outside the mesh, which spans " + extent(mesh.lower, mesh.upper);
  return bad_input(perforation.where,
                   fmt::format("{} {}; change its distanceFromHead, or move the well",
                               in_words(well, perforation), problem));
}

double checked(const WellIndex& index, const Well& well, const Perforation& perforation) {
  std::string problem;
  if (!std::isfinite(index.radius)) {
    if (perforation.stretch) return 0;  // An interval may well cross a shale.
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

double index_of(const Well& well, const Perforation& perforation, const Mesh& mesh, int cell,
                const WellRock& rock) {
  if (perforation.index >= 0) return perforation.index;
  if (!perforation.stretch) {
    const Vec3 direction = well.nodes[perforation.element + 1] - well.nodes[perforation.element];
    return checked(whole_cell_index(mesh, cell, rock, direction, well.radius, perforation.skin),
                   well, perforation);
  }
  double index = 0;
  for (const WellIndex& part : projected_indices(mesh, cell, rock, perforation.stretch->along,
                                                 well.radius, perforation.skin))
    index = std::hypot(index, checked(part, well, perforation));
  return index;
}

/// Each stretch, cut where it passes through a face. Collective.
std::vector<Perforation> cut_at_faces(const Mesh& mesh,
                                      const std::vector<Perforation>& perforations) {
  std::vector<Perforation> pieces;
  for (const Perforation& perforation : perforations) {
    if (!perforation.stretch) {
      pieces.push_back(perforation);
      continue;
    }
    const auto& [middle, along] = *perforation.stretch;
    std::vector<double> ends = crossings_of(mesh, middle - 0.5 * along, middle + 0.5 * along);
    ends.push_back(1);
    double from = 0;
    for (const double to : ends) {
      pieces.emplace_back(perforation).stretch = {middle + (from + to - 1) / 2 * along,
                                                  (to - from) * along};
      from = to;
    }
  }
  return pieces;
}

}  // namespace

void cut_intervals(const Mesh& mesh, Case& input) {
  struct Found {
    std::size_t piece;
    Vec3 centre;
  };
  for (Well& well : input.wells) {
    const auto is_interval = [](const Perforation& each) { return each.stretch.has_value(); };
    if (std::none_of(well.perforations.begin(), well.perforations.end(), is_interval)) continue;
    std::vector<Perforation> pieces = cut_at_faces(mesh, well.perforations);
    std::vector<Vec3> points;
    points.reserve(pieces.size());
    for (const Perforation& piece : pieces) points.push_back(piece.place());
    const std::vector<Place> places = locate(mesh, points, simulated_blocks(input));
    std::vector<Found> own;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
      if (pieces[k].stretch && places[k].cell >= 0) own.push_back({k, mesh.centre[places[k].cell]});
    }
    for (const auto& [k, centre] : all_gather(mesh.comm(), own).items) pieces[k].point = centre;

    std::vector<Perforation> kept;
    std::set<std::string> names;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
      if (!pieces[k].stretch || places[k].found) names.insert(kept.emplace_back(pieces[k]).name);
    }
    for (const Perforation& each : well.perforations) {
      if (names.count(each.name) == 0) throw not_found(mesh, input, well, each);
    }
    well.perforations = std::move(kept);
  }
}

std::vector<Completion> complete_wells(const Mesh& mesh, const InitialFields& fields,
                                       const Case& input) {
  std::vector<std::pair<int, const Perforation*>> perforations;
  std::vector<Vec3> points;
  for (std::size_t w = 0; w < input.wells.size(); ++w) {
    for (const Perforation& perforation : input.wells[w].perforations) {
      perforations.emplace_back(w, &perforation);
      points.push_back(perforation.place());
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
      const double index =
          index_of(input.wells[well], *perforation, mesh, i, {K, fields.net_to_gross[i]});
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
    const Perforation& perforation = *perforations[k].second;
    if (perforation.index < 0 && !perforation.stretch)
      sharing[{each.well, each.id}].push_back(&each.index);
  }
  for (const auto& [cell, indices] : sharing) {
    for (double* index : indices) *index /= static_cast<double>(indices.size());
  }
  return completions;
}

}  // namespace flow3d
