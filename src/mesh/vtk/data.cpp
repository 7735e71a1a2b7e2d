#include "mesh/vtk/data.hpp"

#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <limits>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "mesh/vtk/compat.hpp"
#include "mesh/vtk/types.hpp"
#include "mesh/whole_mesh.hpp"

namespace flow3d::vtk {
namespace {

/// Up to here, a double holds every whole number.
constexpr double largest_integer = 0x1p53;

const char* noun(On where) { return where == On::points ? "point" : "cell"; }

/// The types below three dimensions that fix their count of points.
const std::map<int, vtkIdType> points_of_flat_type{
    {VTK_VERTEX, 1}, {VTK_LINE, 2}, {VTK_TRIANGLE, 3}, {VTK_PIXEL, 4}, {VTK_QUAD, 4}};

/// Null unless the type fixes its count of points.
const CellShape* shape_of_type(int type) {
  if (type == voxel) return &shape_of(CellType::hexahedron);
  const auto* shape = std::find_if(shapes.begin(), shapes.end(),
                                   [&](const CellShape& each) { return each.type == type; });
  return shape == shapes.end() || type == polyhedron ? nullptr : shape;
}

}  // namespace

Data::Data(vtkDataSet& set, std::string file) : set_(set), file_(std::move(file)) {
  check_mesh_size(file_, count(On::cells), 0);
  if (count(On::points) > std::numeric_limits<int>::max()) {
    throw bad_input(fmt::format("{} has {} points, and 32-bit indices allow {}; coarsen it", file_,
                                count(On::points), std::numeric_limits<int>::max()));
  }
}

vtkIdType Data::count(On where) const {
  return where == On::points ? set_.GetNumberOfPoints() : set_.GetNumberOfCells();
}

vtkDataSetAttributes& Data::attributes(On where) const {
  return *set_.GetAttributes(where == On::points ? vtkDataObject::POINT : vtkDataObject::CELL);
}

bool Data::has_array(On where, const std::string& name) const {
  return attributes(where).GetArray(name.c_str()) != nullptr;
}

vtkDataArray& Data::array(On where, const std::string& name) const {
  vtkDataSetAttributes& all = attributes(where);
  if (!has_array(where, name)) {
    std::vector<std::string> names;
    for (int a = 0; a < all.GetNumberOfArrays(); ++a) {
      if (all.GetArray(a) && all.GetArrayName(a)) names.emplace_back(all.GetArrayName(a));
    }
    const On other = where == On::points ? On::cells : On::points;
    throw bad_input(fmt::format("{} has no {} array '{}'; {}", file_, noun(where), excerpt(name),
                                has_array(other, name)
                                    ? fmt::format("convert the {} array of that name", noun(other))
                                    : suggest(name, names)));
  }
  vtkDataArray& found = *all.GetArray(name.c_str());
  if (found.GetNumberOfTuples() != count(where)) {
    throw bad_input(fmt::format("{}: the array '{}' has {} entries for {} {}s; give one for each",
                                file_, excerpt(name), found.GetNumberOfTuples(), count(where),
                                noun(where)));
  }
  return found;
}

std::vector<GlobalIndex> Data::integers(On where, vtkDataArray& array) const {
  const std::string name = excerpt(array.GetName() ? array.GetName() : "");
  if (array.GetNumberOfComponents() != 1 || array.GetNumberOfTuples() != count(where)) {
    throw bad_input(fmt::format("{}: the array '{}' must have one number for each {}", file_, name,
                                noun(where)));
  }
  std::vector<GlobalIndex> numbers(count(where));
  for (vtkIdType k = 0; k < count(where); ++k) {
    const double value = array.GetComponent(k, 0);
    if (value != std::floor(value) || std::abs(value) >= largest_integer) {
      throw bad_input(
          fmt::format("{}: the array '{}' is {} for {} {}; give whole numbers under 2^53", file_,
                      name, value, noun(where), k));
    }
    numbers[k] = static_cast<GlobalIndex>(value);
  }
  return numbers;
}

std::vector<GlobalIndex> Data::global_ids(On where, const VtkSource& source) const {
  vtkDataArray* ids = attributes(where).GetGlobalIds();
  if (ids == nullptr && source.global_ids > 0) {
    throw bad_input(
        fmt::format("{} marks no {} array as its global ids, which useGlobalIds demands; "
                    "add them, or set it to 0",
                    file_, noun(where)));
  }
  return ids == nullptr || source.global_ids < 0 ? std::vector<GlobalIndex>()
                                                 : integers(where, *ids);
}

std::vector<Vec3> Data::points(const VtkSource& source) const {
  std::vector<Vec3> x(count(On::points));
  for (std::size_t n = 0; n < x.size(); ++n) {
    set_.GetPoint(static_cast<vtkIdType>(n), x[n].values);
    x[n] = source.scale * (x[n] + source.translate);
    if (!std::isfinite(length(x[n])))
      x[n] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};  // Unlike NaN, it sorts.
  }
  return x;
}

bool Data::is_absent(vtkIdType cell) const {
  constexpr unsigned absent =
      vtkDataSetAttributes::DUPLICATECELL | unsigned{vtkDataSetAttributes::HIDDENCELL};
  vtkUnsignedCharArray* ghosts = set_.GetCellGhostArray();
  return ghosts && cell < ghosts->GetNumberOfTuples() && (ghosts->GetValue(cell) & absent) != 0;
}

bool Data::could_be_solid(vtkIdType cell) const {
  if (!set_.IsA("vtkUnstructuredGrid")) return false;
  set_.GetCellPoints(cell, list_);
  return std::any_of(shapes.begin(), shapes.end(), [&](const CellShape& shape) {
    return shape.nodes == list_->GetNumberOfIds();
  });
}

Error Data::mistyped(vtkIdType cell) const {
  const int type = set_.GetCellType(cell);
  set_.GetCellPoints(cell, list_);
  return bad_input(
      fmt::format("{}: cell {} has {} points, but its type, {}, is that of a {}; "
                  "correct the type, or take the cell out",
                  file_, cell, list_->GetNumberOfIds(), type, class_of(type)));
}

int Data::dimension(vtkIdType cell) const {
  const int type = set_.GetCellType(cell);
  if (type <= VTK_QUAD && set_.IsA("vtkUnstructuredGrid")) {  // A mistyped solid would vanish.
    set_.GetCellPoints(cell, list_);
    const auto fixed = points_of_flat_type.find(type);
    if (fixed != points_of_flat_type.end() && fixed->second != list_->GetNumberOfIds())
      throw mistyped(cell);
    if (type == VTK_EMPTY_CELL && could_be_solid(cell)) throw mistyped(cell);
  }
  if (type <= VTK_POLY_VERTEX) return 0;
  if (type <= VTK_POLY_LINE) return 1;
  if (type <= VTK_QUAD) return 2;
  if (type == polyhedron || shape_of_type(type) != nullptr) return 3;
  throw bad_input(fmt::format(
      "{}: cell {} is of type {}, {}; as in GEOS, give linear tetrahedra, pyramids, wedges, "
      "hexahedra or prisms",
      file_, cell, type, class_of(type)));
}

int Data::checked_point(vtkIdType cell, vtkIdType point, const std::vector<Vec3>& x) const {
  if (point < 0 || point >= count(On::points)) {
    throw bad_input(fmt::format("{}: cell {} has the point {}, but there are {}, counted from 0",
                                file_, cell, point, count(On::points)));
  }
  if (std::isfinite(x[point][0])) return static_cast<int>(point);
  throw bad_input(fmt::format("{}: point {} is not finite; give its coordinates", file_, point));
}

std::vector<int> Data::points_of(vtkIdType cell, const std::vector<Vec3>& x) const {
  const int type = set_.GetCellType(cell);
  if (type == polyhedron) return points_of_polyhedron(cell, x);
  set_.GetCellPoints(cell, list_);
  std::vector<int> nodes(list_->GetNumberOfIds());
  std::transform(list_->begin(), list_->end(), nodes.begin(),
                 [&](vtkIdType point) { return checked_point(cell, point, x); });
  if (const CellShape* shape = shape_of_type(type);
      shape && shape->nodes != list_->GetNumberOfIds()) {
    throw bad_input(fmt::format("{}: cell {} has {} points, but its type says {}, which have {}",
                                file_, cell, nodes.size(), shape->name, shape->nodes));
  }
  swap_order(type, nodes.data());
  return nodes;
}

// A polyhedron's stream has the count of faces, and then each face's count of points and points.
std::vector<int> Data::points_of_polyhedron(vtkIdType cell, const std::vector<Vec3>& x) const {
  auto* grid = vtkUnstructuredGrid::SafeDownCast(&set_);
  if (!has_faces(*grid)) {
    throw bad_input(
        fmt::format("{}: VTK {} finds no faces for cell {}, a polyhedron; if VTK 9.4 or later "
                    "wrote the file, save it as .vtk instead, and otherwise give the arrays faces "
                    "and faceoffsets",
                    file_, VTK_VERSION, cell));
  }
  grid->GetFaceStream(cell, list_);
  std::vector<Polygon> faces;
  vtkIdType at = 1;
  for (; at < list_->GetNumberOfIds(); at += list_->GetId(at) + 1) {
    const vtkIdType size = list_->GetId(at);
    if (size < 3 || size > most_corners || at + size >= list_->GetNumberOfIds()) break;
    Polygon& face = faces.emplace_back();
    for (vtkIdType k = 1; k <= size; ++k) face.add(checked_point(cell, list_->GetId(at + k), x));
  }
  std::vector<int> nodes;
  if (at == list_->GetNumberOfIds()) nodes = as_prism_or_cone(faces, x.data());
  if (!nodes.empty()) return nodes;
  throw bad_input(
      fmt::format("{}: cell {} is a polyhedron, but no tetrahedron, pyramid or prism of "
                  "up to {} sides; as in GEOS, split it into those",
                  file_, cell, most_corners));
}

}  // namespace flow3d::vtk
