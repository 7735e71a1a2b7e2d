#include "grid/vtu_reader.hpp"

#include <fmt/format.h>
#include <vtkDataArray.h>
#include <vtkObjectFactory.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>

#include "core/text.hpp"
#include "grid/vtk_types.hpp"

namespace flow3d::vtk {
namespace {

std::string attribute_of(vtkXMLDataElement& element, const char* name) {
  const char* value = element.GetAttribute(name);
  return value != nullptr ? value : "";
}

/// One that is no index becomes -1.
std::vector<vtkIdType> indices_in(vtkDataArray& array) {
  std::vector<vtkIdType> indices(array.GetNumberOfTuples());
  for (vtkIdType k = 0; k < array.GetNumberOfTuples(); ++k) {
    const double value = array.GetComponent(k, 0);
    indices[k] = 0 <= value && value < 0x1p53 ? static_cast<vtkIdType>(value) : -1;
  }
  return indices;
}

/// An offset is the end of a polyhedron's stream, and -1 for any other cell.
std::string fault_of_faces(const std::vector<vtkIdType>& types, const std::vector<vtkIdType>& ends,
                           const std::vector<vtkIdType>& faces) {
  vtkIdType begin = 0;
  for (std::size_t c = 0; c < std::min(ends.size(), types.size()); ++c) {
    if (ends[c] < 0 && types[c] != polyhedron) continue;
    const bool inside = begin <= ends[c] && ends[c] <= static_cast<vtkIdType>(faces.size());
    if (!inside || !is_face_stream(faces.data() + begin, faces.data() + ends[c])) {
      return fmt::format(
          "cell {} has the faceoffset {}, but up to there in 'faces' {}. A cell that is no "
          "polyhedron has -1",
          c, ends[c], face_stream_fault);
    }
    begin = ends[c];
  }
  return "";
}

}  // namespace

vtkStandardNewMacro(VtuReader);

int VtuReader::ReadArrayValues(vtkXMLDataElement* element, vtkIdType place, vtkAbstractArray* array,
                               vtkIdType first, vtkIdType count, FieldType type) {
  if (vtkXMLUnstructuredGridReader::ReadArrayValues(element, place, array, first, count, type) == 0)
    return 0;
  vtkDataArray* numbers = vtkDataArray::SafeDownCast(array);
  if (numbers != nullptr && fault.empty()) fault = fault_in(*element, *numbers, first + count);
  return fault.empty() ? 1 : 0;
}

std::string VtuReader::fault_in(vtkXMLDataElement& element, vtkDataArray& array, vtkIdType length) {
  const std::string name = attribute_of(element, "Name");
  double next = 0;
  if (attribute_of(element, "format") == "ascii" && array.GetDataType() != VTK_BIT &&
      GetXMLParser()->ReadInlineData(&element, 1, &next, length, 1, array.GetDataType()) > 0) {
    return fmt::format(
        "the array '{}' has more than the {} numbers that the file's counts call for; make them "
        "agree",
        excerpt(name), length);
  }
  if (std::string_view(element.GetParent()->GetName()) != "Cells") return "";
  if (name == "types") types_ = indices_in(array);
  if (name == "faces") return fault_of_faces(types_, face_offsets_, indices_in(array));
  if (name != "faceoffsets") return "";
  face_offsets_ = indices_in(array);
  const auto last = std::find_if(face_offsets_.rbegin(), face_offsets_.rend(),
                                 [](vtkIdType end) { return end >= 0; });
  const bool faces_follow = last != face_offsets_.rend() && *last > 0;
  return faces_follow ? "" : fault_of_faces(types_, face_offsets_, {});
}

}  // namespace flow3d::vtk
