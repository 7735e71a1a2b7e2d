#pragma once

// The parts of a VTK data set, checked: VTK's readers trust the counts and the indices in a file.

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>

#include <filesystem>
#include <string>

#include "core/error.hpp"
#include "mesh/vtk/vtk.hpp"

namespace flow3d::vtk {

enum class On { points, cells };

/// Each function throws bad input, naming the file and the point, the cell or the array.
class Data {
 public:
  Data(vtkDataSet& set, std::string file);

  vtkIdType count(On where) const;
  bool has_array(On where, const std::string& name) const;
  vtkDataArray& array(On where, const std::string& name) const;

  /// An array of one whole number each.
  std::vector<GlobalIndex> integers(On where, vtkDataArray& array) const;

  /// Empty if there are none, or if the source ignores them.
  std::vector<GlobalIndex> global_ids(On where, const VtkSource& source) const;

  /// The points, translated and then scaled. A point that is not finite is refused only if it is
  /// used.
  std::vector<Vec3> points(const VtkSource& source) const;

  /// Whether the cell is blanked, or is a ghost copy of another piece's cell.
  bool is_absent(vtkIdType cell) const;
  int dimension(vtkIdType cell) const;

  /// Whether a cell of under 3 dimensions, in an unstructured grid, has as many points as a solid.
  bool could_be_solid(vtkIdType cell) const;
  Error mistyped(vtkIdType cell) const;

  /// A cell's points; for a 3-D cell, in the order of Cell. A polyhedron is oriented by means of x.
  std::vector<int> points_of(vtkIdType cell, const std::vector<Vec3>& x) const;

 private:
  vtkDataSetAttributes& attributes(On where) const;
  int checked_point(vtkIdType cell, vtkIdType point, const std::vector<Vec3>& x) const;
  std::vector<int> points_of_polyhedron(vtkIdType cell, const std::vector<Vec3>& x) const;

  vtkDataSet& set_;
  std::string file_;
  vtkNew<vtkIdList> list_;
};

struct File {
  vtkSmartPointer<vtkDataSet> data;
  bool in_pieces;  ///< If so, each piece has its own copy of the points that it shares.
};

/// Reads a file of any of VTK's formats, or the named block of a multi-block one. Whatever VTK
/// complains of is thrown as bad input.
File read(const std::filesystem::path& path, const std::string& block);

}  // namespace flow3d::vtk
