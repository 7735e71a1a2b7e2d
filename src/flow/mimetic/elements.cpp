#include "flow/mimetic/elements.hpp"

#include <set>

#include "sparse/few_rows.hpp"

namespace flow3d::mimetic {
namespace {

class Builder {
 public:
  Builder(const Mesh& mesh, const InitialFields& fields, const Case& input, const Pattern& pattern)
      : mesh_(mesh),
        fields_(fields),
        input_(input),
        pattern_(pattern),
        halo_(*pattern.matrix.halo),
        min_area_(std::pow(input.relative_area_tolerance * length(mesh.upper - mesh.lower), 2)) {}

  Elements build(const std::vector<Completion>& completions) {
    const Distribution& rows = pattern_.matrix.rows;
    std::set<std::pair<GlobalIndex, GlobalIndex>> links;  // From a row to the row of a well.
    for (std::size_t k = 0; k < completions.size(); ++k) {
      const GlobalIndex well = pattern_.well_rows[completions[k].well];
      links.insert({{pattern_.perforated_rows[k], well}, {well, well}});
    }
    EntryFinder entries(pattern_.matrix);
    auto link = links.lower_bound({rows.first(), 0});
    for (int i = 0; i < rows.owned(); ++i) {
      for (int f = 0; i < mesh_.owned() && is_simulated(i) && f < mesh_.most_faces(); ++f)
        add_face(i, f);
      for (; link != links.end() && link->first == rows.first() + i; ++link)
        add({-1, entries.find(link->first, link->second)}, {}, -1, link->second);
      made_.offsets.push_back(static_cast<int>(made_.slots.size()));
    }
    made_.rows = distribute(mesh_.comm(), faces_ + rows.owned() - mesh_.owned());
    number_unknowns();
    return std::move(made_);
  }

 private:
  bool is_simulated(int cell) const { return input_.region_of(mesh_.block[cell]).simulated; }

  void add(const Slot& slot, const Side& side, int mesh_side, GlobalIndex unknown) {
    made_.slots.push_back(slot);
    made_.sides.push_back(side);
    made_.mesh_sides.push_back(mesh_side);
    made_.unknowns.push_back(unknown);
  }

  /// Over a pinch-out, the two cells take their shared pressure at the same point, `bridge` away
  /// from this side.
  void add_side(int mesh_side, int j, Side side, const Vec3& bridge = {}) {
    const int i = mesh_.cell_of(mesh_side);
    side.head = dot(input_.gravity, side.offset + bridge);
    const int column = j != no_neighbour && is_simulated(j) ? pattern_.column_of(j) : -1;
    const bool owns = column < 0 || halo_.to_global(i) < halo_.to_global(column);
    add({column, -1, owns}, side, mesh_side, owns ? faces_++ : -1);
  }

  /// At a fault, each contact is a side, and so is what they leave of the face.
  void add_face(int i, int f) {
    const int side = i * mesh_.most_faces() + f;
    const Polygon polygon = mesh_.polygon(side);
    if (!polygon.is_face()) return;
    const Face face = mesh_.face(side);
    const Connections& connections = mesh_.connections;
    const double area = length(face.area);
    const bool is_open = area > 0 && area >= min_area_;
    const Vec3 centre = is_open && input_.inner_product != InnerProduct::two_point
                            ? centroid_of(polygon, mesh_.nodes.data())
                            : face.centre;

    double rest = 1;
    Vec3 moment{};
    for (int k = connections.first_listed(i); k < connections.first_listed(i + 1); ++k) {
      const Connection& c = connections.listed[k];
      if (c.face != f) continue;
      if (grid_axis_of(f) == 2)
        return add_side(side, c.neighbour, {face.area, centre - mesh_.centre[i], 1, c.multiplier},
                        c.geometry.centre - centre);
      const double along = dot(c.geometry.area, face.area);
      const double share = area > 0 ? std::abs(along) / (area * area) : 1;
      add_side(side, c.neighbour,
               {std::copysign(1.0, along) * c.geometry.area, c.geometry.centre - mesh_.centre[i],
                std::max(share, 1e-12), c.multiplier});
      rest -= share;
      moment = moment + share * (c.geometry.centre - centre);
    }
    if (!is_open || rest < 1e-6) return;
    // On a warped face, the moments of a sliver are too inexact to place it.
    const double reach = length(mesh_.nodes[polygon.nodes[0]] - mesh_.nodes[polygon.nodes[2]]);
    const Vec3 shift = length(moment) <= rest * reach ? -1 / rest * moment : Vec3{};
    add_side(
        side, connections.across[i][f],
        {rest * face.area, (centre - mesh_.centre[i]) + shift, rest, fields_.multiplier[side]});
  }

  /// Gives a face's number to the cell that does not own it.
  void share(int cell, int owner, GlobalIndex unknown) {
    for (int k = made_.offsets[cell]; k < made_.offsets[cell + 1]; ++k) {
      if (made_.slots[k].neighbour == owner) made_.unknowns[k] = unknown;
    }
  }

  void number_unknowns() {
    struct Shared {
      GlobalIndex cell, owner, unknown;
    };
    const Distribution& rows = pattern_.matrix.rows;
    std::vector<std::vector<Shared>> outgoing(rows.ranks());
    for (int i = 0; i < rows.owned(); ++i) {
      for (int k = made_.offsets[i]; k < made_.offsets[i + 1]; ++k) {
        const Slot& slot = made_.slots[k];
        GlobalIndex& unknown = made_.unknowns[k];
        if (slot.well_entry >= 0) {  // In both numberings, the wells are a rank's last.
          const int next = rows.owner(unknown) + 1;
          unknown += made_.rows.starts[next] - rows.starts[next];
        }
        if (!slot.owns_face) continue;
        unknown += made_.rows.first();
        if (slot.neighbour >= rows.owned()) {
          const GlobalIndex cell = halo_.to_global(slot.neighbour);
          outgoing[rows.owner(cell)].push_back({cell, rows.first() + i, unknown});
        } else if (slot.neighbour >= 0) {
          share(slot.neighbour, i, unknown);
        }
      }
    }
    for (const auto& [cell, owner, unknown] : all_to_all(rows.comm, outgoing).items)
      share(halo_.to_local(cell), halo_.to_local(owner), unknown);
  }

  const Mesh& mesh_;
  const InitialFields& fields_;
  const Case& input_;
  const Pattern& pattern_;
  const Halo& halo_;
  double min_area_;
  Elements made_;
  int faces_ = 0;
};

}  // namespace

Elements make_elements(const Mesh& mesh, const InitialFields& fields, const Case& input,
                       const Pattern& pattern, const std::vector<Completion>& completions) {
  return Builder(mesh, fields, input, pattern).build(completions);
}

}  // namespace flow3d::mimetic
