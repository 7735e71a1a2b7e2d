#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <filesystem>
#include <string>

namespace flow3d::vtk {

struct File {
  vtkSmartPointer<vtkDataSet> data;
  bool in_pieces;  ///< If so, each piece has its own copy of the points that it shares.
};

/// Reads a file of any of VTK's formats, or the named block of a multi-block one. Whatever VTK
/// complains of is thrown as bad input.
File read(const std::filesystem::path& path, const std::string& block);

}  // namespace flow3d::vtk
