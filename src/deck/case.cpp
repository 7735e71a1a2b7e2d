#include "deck/case.hpp"

#include <fmt/core.h>

#include "deck/readers.hpp"
#include "deck/vocabulary.hpp"

namespace flow3d {
namespace deck {

const Element& only_member(const Element& root, std::string_view block, std::string_view example) {
  const Elements found = members(root, block);
  if (found.empty()) {
    throw bad_input(root.where, fmt::format("the deck has no <{}> in a <{}> block. If this file is "
                                            "part of a deck, run the file that includes it",
                                            example, block));
  }
  if (found.size() > 1) {
    throw bad_input(found[1]->where,
                    fmt::format("flow3d takes one <{}>, and there is another at {}", example,
                                to_string(found[0]->where)));
  }
  return *found.front();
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

}  // namespace deck

Case read_case(const std::filesystem::path& path) {
  const deck::Element root = deck::read_elements(path);
  deck::check_vocabulary(root);

  Case input;
  deck::read_grid(root, input);
  deck::read_regions(root, input);
  deck::read_solver(root, input);
  deck::read_specifications(root, input);
  deck::read_schedule(root, input);
  deck::check_all_read(root);
  return input;
}

}  // namespace flow3d
