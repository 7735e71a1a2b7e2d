#pragma once

// What differs between VTK 9.1 and 9.7.

#include <vtkCellArray.h>
#include <vtkCellTypes.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>

#define FLOW3D_VTK_SINCE(minor) (VTK_MAJOR_VERSION > 9 || VTK_MINOR_VERSION >= (minor))

#if FLOW3D_VTK_SINCE(6)
#include <vtkCellTypeUtilities.h>
#endif

namespace flow3d::vtk {

#if FLOW3D_VTK_SINCE(6)
inline const char* class_of(int type) { return vtkCellTypeUtilities::GetClassNameFromTypeId(type); }
inline vtkDataArray* types_of(vtkUnstructuredGrid& grid) { return grid.GetCellTypes(); }
#else
inline const char* class_of(int type) { return vtkCellTypes::GetClassNameFromTypeId(type); }
inline vtkDataArray* types_of(vtkUnstructuredGrid& grid) { return grid.GetCellTypesArray(); }
#endif

#if FLOW3D_VTK_SINCE(4)
inline bool has_faces(vtkUnstructuredGrid& grid) { return grid.GetPolyhedronFaces() != nullptr; }

/// Each cell has a list of numbers in a list of faces, and VTK's readers check neither.
inline bool has_sound_faces(vtkUnstructuredGrid& grid) {
  if (!has_faces(grid)) return true;
  vtkCellArray* faces = grid.GetPolyhedronFaces();
  vtkCellArray* of_cell = grid.GetPolyhedronFaceLocations();
  if (of_cell == nullptr || !faces->IsValid() || !of_cell->IsValid() ||
      of_cell->GetNumberOfCells() < grid.GetNumberOfCells()) {
    return false;
  }
  const double* range = of_cell->GetConnectivityArray()->GetRange();
  return range[0] >= 0 && range[1] < static_cast<double>(faces->GetNumberOfCells());
}
#else
inline bool has_faces(vtkUnstructuredGrid& grid) { return grid.GetFaces() != nullptr; }
inline bool has_sound_faces(vtkUnstructuredGrid& /*grid*/) { return true; }
#endif

}  // namespace flow3d::vtk
