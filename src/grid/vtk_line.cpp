#include <fmt/core.h>
#include <vtkCellType.h>
#include <vtkIdList.h>
#include <vtkNew.h>

#include "core/error.hpp"
#include "grid/vtk.hpp"
#include "grid/vtk_file.hpp"

namespace flow3d {

std::vector<Vec3> read_vtk_line(const std::filesystem::path& path) {
  const vtkSmartPointer<vtkDataSet> data = vtk::read(path, "main").data;
  std::vector<vtkIdType> chain;
  const vtkNew<vtkIdList> points;
  for (vtkIdType c = 0; c < data->GetNumberOfCells(); ++c) {
    if (data->GetCellType(c) != VTK_LINE && data->GetCellType(c) != VTK_POLY_LINE) continue;
    data->GetCellPoints(c, points);
    if (points->GetNumberOfIds() < 2) continue;
    if (!chain.empty() && chain.back() != points->GetId(0)) {
      throw bad_input(fmt::format(
          "{}: cell {} begins a second line; give each well a file of its own", path.string(), c));
    }
    chain.insert(chain.end(), points->begin() + (chain.empty() ? 0 : 1), points->end());
  }
  if (chain.empty()) throw bad_input(path.string() + " holds no line; give the well's polyline");

  std::vector<Vec3> line;
  for (const vtkIdType point : chain) {
    const bool exists = 0 <= point && point < data->GetNumberOfPoints();
    if (exists) data->GetPoint(point, line.emplace_back().values);
    if (exists && std::isfinite(length(line.back()))) continue;
    throw bad_input(fmt::format("{}: its line has the point {}, which is missing or not finite",
                                path.string(), point));
  }
  return line;
}

}  // namespace flow3d
