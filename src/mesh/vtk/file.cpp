#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vtkCellArray.h>
#include <vtkDataSetReader.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLGenericDataObjectReader.h>

#include <algorithm>
#include <array>
#include <iomanip>
#include <limits>

#include "core/files.hpp"
#include "core/text.hpp"
#include "mesh/vtk/compat.hpp"
#include "mesh/vtk/data.hpp"
#include "mesh/vtk/guards/guards.hpp"

namespace flow3d::vtk {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> extensions =
    split(".vtk .vtu .vts .vtr .vti .vtp .pvtu .pvts .pvtr .pvti .pvtp .vtm");

template <class Reader>
vtkSmartPointer<vtkDataObject> output_of(Reader& reader, const fs::path& path) {
  const ErrorCollector errors;
  reader.SetFileName(path.c_str());
  reader.Update();
  errors.throw_first(path);
  return reader.GetOutputDataObject(0);
}

vtkSmartPointer<vtkDataObject> read_legacy(const fs::path& path) {
  const vtkNew<vtkDataSetReader> reader;
  // Otherwise it keeps only the first array of each kind.
  reader->ReadAllScalarsOn();
  reader->ReadAllVectorsOn();
  reader->ReadAllNormalsOn();
  reader->ReadAllTensorsOn();
  reader->ReadAllFieldsOn();
  if (std::string first; std::ifstream(path) >> std::setw(3) >> first && first == "\xEF\xBB\xBF") {
    reader->ReadFromInputStringOn();  // VTK takes no byte-order mark.
    reader->SetInputString(read_file(path, std::numeric_limits<int>::max()).substr(first.size()));
  }
  return output_of(*reader, path);
}

vtkDataObject* block_of(vtkMultiBlockDataSet& blocks, const std::string& wanted,
                        const fs::path& path) {
  std::vector<std::string> names;
  for (unsigned b = 0; b < blocks.GetNumberOfBlocks(); ++b) {
    const char* name = blocks.GetMetaData(b)->Get(vtkCompositeDataSet::NAME());
    if (name == nullptr) continue;
    if (name == wanted) return blocks.GetBlock(b);
    names.emplace_back(name);
  }
  throw bad_input(fmt::format("{} has no block '{}', which is the mainBlockName; {}", path.string(),
                              excerpt(wanted), suggest(wanted, names)));
}

bool has_no_empty_cell(vtkCellArray* cells) {
  if (cells->GetNumberOfCells() == 0) return true;
  if (!cells->IsValid()) return false;
  for (vtkIdType c = 0; c < cells->GetNumberOfCells(); ++c) {
    if (cells->GetCellSize(c) == 0) return false;
  }
  return true;
}

bool is_whole(vtkDataSet& set) {
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(&set); grid && set.GetNumberOfCells() > 0) {
    return grid->GetCells()->IsValid() && types_of(*grid) != nullptr &&
           types_of(*grid)->GetNumberOfTuples() == set.GetNumberOfCells() && has_sound_faces(*grid);
  }
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&set)) {
    const int* size = grid->GetDimensions();
    return grid->GetXCoordinates()->GetNumberOfTuples() == size[0] &&
           grid->GetYCoordinates()->GetNumberOfTuples() == size[1] &&
           grid->GetZCoordinates()->GetNumberOfTuples() == size[2];
  }
  if (auto* surface = vtkPolyData::SafeDownCast(&set)) {
    const std::array lists{surface->GetVerts(), surface->GetLines(), surface->GetPolys(),
                           surface->GetStrips()};
    return std::all_of(lists.begin(), lists.end(), has_no_empty_cell);
  }
  return true;
}

File read_vtu(const fs::path& path) {
  const vtkNew<VtuReader> reader;
  try {
    output_of(*reader, path);
  } catch (const Error&) {
    if (reader->fault.empty()) throw;
  }
  if (!reader->fault.empty()) throw bad_input(path.string() + ": " + reader->fault);
  return {reader->GetOutput(), reader->GetNumberOfPieces() > 1};
}

File read_by_extension(const fs::path& path, const std::string& block) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".msh") {
    throw bad_input(fmt::format(
        "{0} is in Gmsh's own format; save it as .vtk, as with 'gmsh {0} -save -o mesh.vtk'",
        path.string()));
  }
  if (!contains(extensions, extension)) {
    throw bad_input(fmt::format("{} is not named as a VTK file; convert it to one of {}",
                                path.string(), fmt::join(extensions, " ")));
  }
  if (size_of_file(path) == 0) throw bad_input(path.string() + " is empty; write it again");

  check_before_read(path, extension);
  if (extension == ".vtu") return read_vtu(path);
  const vtkNew<vtkXMLGenericDataObjectReader> xml;
  vtkSmartPointer<vtkDataObject> object =
      extension == ".vtk" ? read_legacy(path) : output_of(*xml, path);
  if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(object))
    object = block_of(*blocks, block, path);
  vtkDataSet* data = vtkDataSet::SafeDownCast(object);
  if (data == nullptr) {
    throw bad_input(path.string() + " holds no single data set there; merge its blocks into one");
  }
  return {data, extension == ".pvtu"};
}

}  // namespace

File read(const fs::path& path, const std::string& block) {
  File file = read_by_extension(path, block);
  if (is_whole(*file.data)) return file;
  throw bad_input(path.string() +
                  ": its lists of cells, faces, types or coordinates differ in length from what it "
                  "declares; it may be cut short, or have a cell without points");
}

}  // namespace flow3d::vtk
