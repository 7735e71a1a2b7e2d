#include <fmt/format.h>
#include <vtkDataArray.h>
#include <vtkLogger.h>
#include <vtkObjectFactory.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>

#include <fstream>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "mesh/vtk/guards/guards.hpp"
#include "mesh/vtk/types.hpp"

namespace flow3d::vtk {
namespace {

namespace fs = std::filesystem;

/// What the XML of a file declares.
struct Declarations {
  std::map<std::string, std::string> types;  ///< The data type of each array.
  std::vector<std::string> pieces;           ///< The file of each piece.

  explicit Declarations(const fs::path& path) {
    const vtkNew<vtkXMLDataParser> parser;
    std::ifstream file(path, std::ios::binary);
    parser->SetStream(&file);
    if (parser->Parse() != 0) add(*parser->GetRootElement(), "");
  }

  void add(vtkXMLDataElement& element, const std::string& parent) {
    const std::string tag = element.GetName();
    const char* name = element.GetAttribute("Name");
    const char* type = element.GetAttribute("type");
    if (const char* source = element.GetAttribute("Source")) pieces.emplace_back(source);
    if (name != nullptr && type != nullptr) {
      const std::string place = tag == "PDataArray" ? parent.substr(1) : parent;
      types[fmt::format("'{}' in {}", excerpt(name), place)] = type;
    }
    for (int k = 0; k < element.GetNumberOfNestedElements(); ++k)
      add(*element.GetNestedElement(k), tag);
  }
};

/// VTK copies a piece's bytes as if they had the declared type, even past the array's end.
void check_piece_types(const fs::path& path) {
  const ErrorCollector ignored;  // The reader will report them again.
  const Declarations whole(path);
  for (const std::string& piece : whole.pieces) {
    for (const auto& [array, type] : Declarations(path.parent_path() / piece).types) {
      const auto declared = whole.types.find(array);
      if (declared == whole.types.end() || declared->second == type) continue;
      throw bad_input(fmt::format("{} declares {} as {}, but {} has it as {}; make the two agree",
                                  path.string(), array, declared->second, piece, type));
    }
  }
}

std::string attribute_of(vtkXMLDataElement& element, const char* name) {
  const char* value = element.GetAttribute(name);
  return value != nullptr ? value : "";
}

/// The array's values as indices, with -1 for any value that is out of range.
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

void check_before_read(const fs::path& path, const std::string& extension) {
  if (extension == ".vtk") check_legacy_counts(path);
  if (starts_with(extension, ".p")) check_piece_types(path);
}

ErrorCollector::ErrorCollector() {
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  vtkOutputWindow::SetInstance(window_);
}

// A message has a line on VTK's own source, and then "vtkClass (address): text".
void ErrorCollector::throw_first(const fs::path& path) const {
  const std::vector<std::string> lines = split(window_->GetOutput(), "\r\n");
  if (lines.empty()) return;
  std::string text = lines[lines.size() > 1 ? 1 : 0];
  if (starts_with(text, "vtk")) text.erase(0, text.find(": ") + 2);
  if (starts_with(trim(text), "Unsupported data type")) text += "; save the file as .vtu instead";
  throw bad_input(fmt::format(
      "VTK cannot read {}, which may be damaged, cut short, or hold nan as text: {:.300}",
      path.string(), trim(text)));
}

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
