#pragma once

// VTK's readers trust the counts in a file, and run past their arrays if those are wrong. These
// guards stand between them and the user's file. Each was written for a fault of VTK 9.1, and is
// tested with 9.1 and 9.7. Nothing else in flow3d parses what VTK reads.

#include <vtkNew.h>
#include <vtkStringOutputWindow.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <filesystem>
#include <string>
#include <vector>

namespace flow3d::vtk {

/// Throws bad input for what would make VTK overrun, and leaves every other fault to VTK.
void check_before_read(const std::filesystem::path& path, const std::string& extension);

/// The part of check_before_read that checks the cell lists of a legacy .vtk file.
void check_legacy_counts(const std::filesystem::path& path);

/// VTK's reader of .vtu files, which looks at each array before VTK uses it. VTK itself ignores the
/// end of one that is too long, and follows the counts of a polyhedron's faces past its arrays.
class VtuReader : public vtkXMLUnstructuredGridReader {
 public:
  static VtuReader* New();

  std::string fault;  ///< The first fault found, or empty.

 protected:
  int ReadArrayValues(vtkXMLDataElement* element, vtkIdType place, vtkAbstractArray* array,
                      vtkIdType first, vtkIdType count, FieldType type) override;

 private:
  std::string fault_in(vtkXMLDataElement& element, vtkDataArray& array, vtkIdType length);

  std::vector<vtkIdType> types_, face_offsets_;  ///< The arrays of the piece being read.
};

/// While this lives, VTK's messages are collected. Its readers go on after an error, and would only
/// print it.
class ErrorCollector {
 public:
  ErrorCollector();

  void throw_first(const std::filesystem::path& path) const;

 private:
  vtkNew<vtkStringOutputWindow> window_;
};

}  // namespace flow3d::vtk
