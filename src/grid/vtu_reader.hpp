#pragma once

#include <vtkXMLUnstructuredGridReader.h>

#include <string>
#include <vector>

namespace flow3d::vtk {

/// VTK's reader of .vtu files, which looks at each array before VTK uses it. VTK itself ignores the
/// end of one that is too long, and follows the counts of a polyhedron's faces past its arrays.
class VtuReader : public vtkXMLUnstructuredGridReader {
 public:
  static VtuReader* New();

  std::string fault;  ///< The first.

 protected:
  int ReadArrayValues(vtkXMLDataElement* element, vtkIdType place, vtkAbstractArray* array,
                      vtkIdType first, vtkIdType count, FieldType type) override;

 private:
  std::string fault_in(vtkXMLDataElement& element, vtkDataArray& array, vtkIdType length);

  std::vector<vtkIdType> types_, face_offsets_;  ///< Of the present piece.
};

}  // namespace flow3d::vtk
