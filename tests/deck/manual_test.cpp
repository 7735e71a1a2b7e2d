// Keeps the reference in docs/deck-reference.md in step with the reader.

#include <regex>
#include <set>

#include "core/config.hpp"
#include "core/text.hpp"
#include "deck/decks.hpp"
#include "deck/readers.hpp"
#include "deck/vocabulary.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;
using deck::Element;

/// For each attribute, its default: "required", a value, or a remark in italics.
using Entries = std::map<std::string, std::string>;

/// A heading lists tags, and a row attributes and then their default, each in backticks. The
/// attributes that change no answer follow "No effect:".
std::map<std::string, Entries> read_manual() {
  const auto quoted = [](const std::string& text) {
    const std::vector<std::string> pieces = split(" " + text, "`");
    std::vector<std::string> names;
    for (std::size_t k = 1; k < pieces.size(); k += 2) names.push_back(pieces[k]);
    return names;
  };
  std::map<std::string, Entries> manual;
  std::vector<std::string> tags;
  const auto add = [&](const std::string& names, const std::string& usual) {
    for (const std::string& tag : tags) {
      for (const std::string& name : quoted(names)) manual[tag][name] = usual;
    }
  };
  bool inert = false;
  std::istringstream page(text_of(setting("FLOW3D_DOCS") + "/deck-reference.md"));
  for (std::string line; std::getline(page, line);) {
    inert = starts_with(line, "No effect:") || (inert && !line.empty());
    if (starts_with(line, "#")) tags = quoted(line);
    for (const std::string& tag : tags) manual[tag];
    if (inert) add(line, "*inert*");
    if (!starts_with(line, "| `")) continue;
    const std::vector<std::string> cells = split(line, "|");
    add(cells.at(0), std::string(trim(split(trim(cells.at(1)), "`").at(0))));
  }
  return manual;
}

TEST(Manual, ListsExactlyTheElementsAndAttributesThatAreRead) {
  std::map<std::string, std::set<std::string>> listed;
  for (const auto& [tag, entries] : read_manual()) {
    for (const std::string& name : keys_of(entries)) listed[tag].insert(name);
  }
  for (const deck::GeosElement& element : deck::geos_elements) {
    const std::vector<std::string> names =
        split(std::string(element.attributes) + " " + std::string(element.inert_attributes));
    EXPECT_THAT(listed[std::string(element.tag)], testing::UnorderedElementsAreArray(names))
        << element.tag;
  }
  EXPECT_THAT(keys_of(read_manual()), testing::SizeIs(deck::geos_elements.size()));
}

/// Takes each attribute out of the deck in turn, and holds what the reader does against the manual.
class Omissions {
 public:
  void try_deck(const std::string& text) {
    const Scratch scratch;
    fs::copy(own_input("parts"), scratch / "parts");
    root_ = deck::read_deck({{scratch / "deck.xml", text}}, {});
    read();
    try_element(root_);
  }

  std::map<std::string, Entries> manual = read_manual();
  std::set<std::pair<std::string, std::string>> confirmed;

 private:
  void read() const { deck::read_case(root_, deck::read_mesh_file(root_)); }

  void try_element(Element& element) {
    if (element.tag == "Parameters") return;
    for (std::size_t k = 0; k < element.attributes.size(); ++k) {
      const std::vector<deck::Attribute> all = element.attributes;
      element.attributes.erase(element.attributes.begin() + static_cast<std::ptrdiff_t>(k));
      try {
        read();
        EXPECT_NE(manual[element.tag][all[k].name], "required")
            << element.tag << " " << all[k].name;
      } catch (const Error& error) {
        const bool missed = std::string(error.what()).find("needs the attribute '" + all[k].name) !=
                            std::string::npos;
        if (missed) compare(element.tag, all[k].name, "required");
      }
      element.attributes = all;
    }
    for (const auto& [name, value] : element.defaults) {
      if (!value.empty()) compare(element.tag, name, value);
    }
    for (Element& child : element.children) try_element(child);
  }

  void compare(const std::string& tag, const std::string& name, const std::string& value) {
    if (manual[tag].count(name) == 0 || starts_with(manual[tag][name], "*")) return;
    const std::string& stated = manual[tag][name];
    confirmed.emplace(tag, name);
    EXPECT_TRUE(stated == value || (parse_real(value) && parse_real(stated) == parse_real(value)))
        << tag << " " << name << ": the manual says " << stated << ", and the reader " << value;
  }

  Element root_;
};

TEST(Manual, GivesTheReadersDefaults) {
  Omissions omissions;
  omissions.try_deck(
      replaced(replaced(sample_deck(), "<VTK", "<Silo"), "<FieldSpecification ", "<Dirichlet "));
  omissions.try_deck(own_deck("wells.xml"));
  omissions.try_deck(own_deck("faulted.xml"));
  omissions.try_deck(own_deck("doublet.xml"));
  omissions.try_deck(own_deck("upscaling.xml"));
  omissions.try_deck(SmallDeck().radial_text(
      R"(radius="{ 1, 2 }" nr="{ 1 }" theta="{ 0, 9 }" nt="{ 1 }" trajectory="{ {0,0,0}, {0,0,1} }")"));
  const std::regex histories(
      R"(<(TimeHistory|PackCollection)[^>]*>|<PeriodicEvent name="gauges"[^]*?</PeriodicEvent>)");
  const std::string fault = own_deck("fault.xml");
  omissions.try_deck(config::has_hdf5 ? fault : std::regex_replace(fault, histories, ""));
  if (config::has_vtk) omissions.try_deck(own_deck("anticline.xml"));

  for (const auto& [tag, entries] : omissions.manual) {
    if (!config::has_vtk && (tag == "VTKMesh" || tag == "VTKWell")) continue;
    if (!config::has_hdf5 && (tag == "TimeHistory" || tag == "PackCollection")) continue;
    for (const auto& [name, usual] : entries) {
      if (starts_with(usual, "*")) continue;
      EXPECT_EQ(omissions.confirmed.count({tag, name}), 1)
          << "no deck confirms " << tag << " " << name;
    }
  }
}

}  // namespace
}  // namespace flow3d::test
