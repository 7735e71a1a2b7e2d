#include "mesh/corner_point/editor.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "core/text.hpp"

namespace flow3d::corner_point {
namespace {

const std::vector<std::string> operations = split("EQUALS ADD MULTIPLY COPY MINVALUE MAXVALUE");
const std::vector<std::string> others = split("BOX ENDBOX FAULTS MULTFLT");

double usual_value(const std::string& property) {
  const bool is_factor = starts_with(property, "MULT") || property == "NTG" || property == "ACTNUM";
  return is_factor ? 1 : NAN;
}

std::string property_in(const Record& record, std::size_t item) {
  const std::string name = record.word(item);
  if (!contains(property_names(), name))
    throw record.bad_item(item, "flow3d reads no such array; " + suggest(name, property_names()));
  return name;
}

}  // namespace

// From FIPNUM on, they cannot change a single-phase answer.
const std::vector<std::string>& property_names() {
  static const std::vector<std::string> names = split(
      "ACTNUM PORO NTG PERMX PERMY PERMZ MULTPV MULTX MULTY MULTZ MULTX- MULTY- MULTZ- "
      "FIPNUM SATNUM EQLNUM IMBNUM FLUXNUM MULTNUM OPERNUM ENDNUM SWATINIT SWL SWCR SWU SGL SGCR "
      "SGU SOWCR SOGCR");
  return names;
}

bool Editor::takes(const std::string& keyword) {
  return contains(property_names(), keyword) || contains(operations, keyword) ||
         contains(others, keyword);
}

template <class Visit>
void Editor::for_each_in(const Piece& box, const Visit& visit) const {
  for (int k = 0; k < box.size[2]; ++k) {
    for (int j = 0; j < box.size[1]; ++j) {
      const int first = grid_.index_of({box.first[0], box.first[1] + j, box.first[2] + k});
      for (int i = 0; i < box.size[0]; ++i) visit(first + i);
    }
  }
}

void Editor::read(const std::string& keyword) {
  if (contains(property_names(), keyword)) return read_array(keyword);
  const Piece whole{{}, grid_.size};
  if (keyword == "BOX" || keyword == "ENDBOX") {
    box_ = keyword == "BOX" ? box_in(scanner_.record(6), 0, whole) : whole;
    return;
  }
  // An operation's box stays in force for the next one of the same keyword.
  Piece box = box_;
  for (Record record; !(record = scanner_.record(8)).items.empty();) {
    if (keyword == "FAULTS") {
      add_faces(record);
    } else if (keyword == "MULTFLT") {
      set_multiplier(record);
    } else {
      edit(record, box = box_in(record, 2, box));
    }
  }
}

Piece Editor::box_in(const Record& record, std::size_t first, const Piece& usual) const {
  bool is_given = false;
  for (std::size_t item = first; item < first + 6; ++item) is_given = is_given || record.has(item);
  if (!is_given) return usual;
  Piece box;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t item = first + 2 * axis;
    const int low = record.integer(item, 1, grid_.size[axis], 1);
    const int high = record.integer(item + 1, low, grid_.size[axis], grid_.size[axis]);
    box.first[axis] = low - 1;
    box.size[axis] = high - low + 1;
  }
  return box;
}

std::vector<double>& Editor::values_of(const std::string& property, const Location& where) {
  Property& stored = grid_.properties[property];
  stored.where = where;
  stored.values.resize(grid_.cells(), usual_value(property));
  return stored.values;
}

void Editor::read_array(const std::string& property) {
  const std::vector<double> given = scanner_.numbers(product(box_.size));
  std::vector<double>& values = values_of(property, scanner_.where());
  auto next = given.begin();
  for_each_in(box_, [&](int cell) {
    if (const double value = *next++; !std::isnan(value)) values[cell] = value;
  });
}

void Editor::edit(const Record& record, const Piece& box) {
  const std::string& operation = record.keyword;
  const std::string first = property_in(record, 0);
  if (operation != "EQUALS" && grid_.find(first) == nullptr && std::isnan(usual_value(first)))
    throw record.bad_item(0, "give that array its values first");
  if (operation == "COPY") {
    const double* from = grid_.find(first);
    std::vector<double>& to = values_of(property_in(record, 1), record.where);
    return for_each_in(box, [&](int cell) { to[cell] = from != nullptr ? from[cell] : 1; });
  }
  const double number = record.number(1);
  std::vector<double>& values = values_of(first, record.where);
  const auto apply = [&](const auto& change) {
    for_each_in(box, [&](int cell) { values[cell] = change(values[cell]); });
  };
  if (operation == "EQUALS") apply([&](double /*old*/) { return number; });
  if (operation == "ADD") apply([&](double old) { return old + number; });
  if (operation == "MULTIPLY") apply([&](double old) { return old * number; });
  if (operation == "MINVALUE") apply([&](double old) { return old < number ? number : old; });
  if (operation == "MAXVALUE") apply([&](double old) { return old > number ? number : old; });
}

void Editor::add_faces(const Record& record) {
  const std::string face = record.word(7);
  const std::size_t letter = std::string_view("XYZIJK").find(face.empty() ? '?' : face[0]);
  if (letter == std::string_view::npos || !contains(std::array{"", "+", "-"}, face.substr(1)))
    throw record.bad_item(7, "give X, Y or Z, or X-, Y- or Z-");
  const int axis = static_cast<int>(letter % 3);
  const Piece cells = box_in(record, 1, {{}, grid_.size});
  if (cells.size[axis] > 1)
    throw record.bad_item(2 + 2 * axis,
                          "a fault's faces lie in one plane, so give the same as the item before");
  faults_[record.word(0)].faces.push_back({cells, axis, face.back() == '-' ? 0 : 1});
}

void Editor::set_multiplier(const Record& record) {
  const std::string pattern = record.word(0);
  const double multiplier = record.number(1);
  if (multiplier < 0) throw record.bad_item(1, "give 0 or more");
  bool is_known = false;
  for (auto& [name, fault] : faults_) {
    if (name != pattern && fnmatch(pattern.c_str(), name.c_str(), 0) != 0) continue;
    fault.multiplier = multiplier;
    is_known = true;
  }
  if (!is_known)
    throw record.bad_item(
        0, "FAULTS names no such fault before it; " + suggest(pattern, keys_of(faults_)));
}

void Editor::apply_faults() {
  for (const auto& named : faults_) {
    const Fault& fault = named.second;
    if (fault.multiplier == 1) continue;
    for (const auto& [cells, axis, side] : fault.faces) {
      const std::string property = multiplier_names[axis][side];
      std::vector<double>& values = values_of(property, grid_.properties[property].where);
      for_each_in(cells, [&](int cell) { values[cell] *= fault.multiplier; });
    }
  }
}

}  // namespace flow3d::corner_point
