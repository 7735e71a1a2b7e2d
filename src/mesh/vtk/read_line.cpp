#include <fmt/format.h>
#include <vtkCellType.h>
#include <vtkIdList.h>
#include <vtkNew.h>

#include <algorithm>

#include "core/error.hpp"
#include "mesh/vtk/data.hpp"
#include "mesh/vtk/vtk.hpp"

namespace flow3d {

std::vector<Vec3> read_vtk_line(const std::filesystem::path& path) {
  const vtkSmartPointer<vtkDataSet> data = vtk::read(path, "main").data;
  const auto place_of = [&](vtkIdType point) {
    Vec3 x{NAN};
    if (0 <= point && point < data->GetNumberOfPoints()) data->GetPoint(point, x.values);
    if (std::isfinite(length(x))) return x;
    throw bad_input(fmt::format("{}: its line has the point {}, which is missing or not finite",
                                path.string(), point));
  };

  std::vector<Vec3> line;
  const vtkNew<vtkIdList> points;
  for (vtkIdType c = 0; c < data->GetNumberOfCells(); ++c) {
    if (data->GetCellType(c) != VTK_LINE && data->GetCellType(c) != VTK_POLY_LINE) continue;
    data->GetCellPoints(c, points);
    if (points->GetNumberOfIds() < 2) continue;
    if (line.empty()) line.push_back(place_of(points->GetId(0)));
    if (length(line.back() - place_of(points->GetId(0))) > 0) {
      throw bad_input(
          fmt::format("{}: cell {} does not start where the line before it ends; give one "
                      "well, with its segments in order",
                      path.string(), c));
    }
    std::transform(points->begin() + 1, points->end(), std::back_inserter(line), place_of);
  }
  if (line.empty()) throw bad_input(path.string() + " holds no line; give the well's polyline");
  return line;
}

}  // namespace flow3d
