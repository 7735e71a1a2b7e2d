#include "deck/deck.hpp"

#include <fmt/format.h>

#include "deck/readers.hpp"
#include "deck/vocabulary.hpp"

namespace flow3d {
namespace deck {

const Element* at_most_one(const Elements& elements) {
  if (elements.size() > 1) {
    throw bad_input(elements[1]->where,
                    fmt::format("flow3d takes one <{}>, and there is another at {}",
                                elements[0]->tag, to_string(elements[0]->where)));
  }
  return elements.empty() ? nullptr : elements.front();
}

const Element& exactly_one(const Elements& elements, const Element& root, std::string_view block,
                           std::string_view tag) {
  if (const Element* only = at_most_one(elements)) return *only;
  throw bad_input(root.where, fmt::format("the deck has no <{}> in a <{}> block. If this file is "
                                          "part of a deck, run the file that includes it",
                                          tag, block));
}

const Element& last_block(const Element& root, std::string_view block, Case& input) {
  const Elements repeats = children(root, block);
  const Element& last = *repeats.back();
  for (const Element* earlier : repeats) {
    if (earlier == &last) break;
    for (const Attribute& attribute : earlier->attributes) {
      const Attribute* later = find(last, attribute.name);
      if (!attribute.read && (later == nullptr || later->value != attribute.value)) {
        add_warning(
            input, attribute.where,
            fmt::format("{}=\"{}\" has no effect: as in GEOS, the <{}> at {} resets it. "
                        "Give it there",
                        attribute.name, excerpt(attribute.value), block, to_string(last.where)));
      }
      attribute.read = true;
    }
  }
  return last;
}

void add_warning(Case& input, const Location& where, const std::string& text) {
  input.warnings.push_back(to_string(where) + ": " + text);
}

Element read_deck(const std::vector<Source>& sources, const Parameters& overrides) {
  Element root = read_elements(sources);
  preprocess(root, overrides);
  check_vocabulary(root);
  return root;
}

Case read_case(const Element& root, std::shared_ptr<WholeMesh> mesh_file) {
  Case input;
  input.warnings = root.warnings;
  input.mesh.file = std::move(mesh_file);
  read_mesh(root, input);
  read_regions(root, input);
  const Definitions defined{read_sets(root, input.mesh), read_functions(root, input)};
  for (std::size_t s = 0; s < defined.sets.names.size(); ++s)
    input.sets.push_back({defined.sets.names[s], defined.sets.items[s]});
  const Element& solver = read_solver(root, input);
  read_wells(root, defined.functions, input);
  read_heat(root, defined.functions, input);
  read_imports(mesh_element(root), input);
  read_specifications(root, defined, input);
  if (input.heat) check_initial_temperature(root, input);

  Catalogue<Target> targets = read_outputs(root, defined, input);
  targets.add("/Solvers/" + get<std::string>(solver, "name"), {Target::Kind::solver});
  read_events(root, defined, targets, input);
  check_all_read(root);
  take_fingerprint(root, defined.functions, input);
  return input;
}

}  // namespace deck

Case read_case(const std::vector<std::filesystem::path>& files, const Parameters& overrides) {
  std::vector<deck::Source> sources(files.size());
  std::transform(files.begin(), files.end(), sources.begin(), deck::read_source);
  const deck::Element root = deck::read_deck(sources, overrides);
  return deck::read_case(root, deck::read_mesh_file(root));
}

}  // namespace flow3d
