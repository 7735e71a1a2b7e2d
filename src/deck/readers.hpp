#pragma once

// The steps of read_case, in their order. Each fills its part of the case from the deck's root.

#include "deck/attributes.hpp"
#include "deck/case.hpp"

namespace flow3d::deck {

void read_grid(const Element& root, Case& input);
void read_regions(const Element& root, Case& input);
void read_solver(const Element& root, Case& input);
void read_specifications(const Element& root, Case& input);
void read_schedule(const Element& root, Case& input);

/// The deck's sets, and the built-in ones.
std::vector<NamedShape> read_sets(const Element& root, const CartesianGrid& grid);

std::shared_ptr<const Table> read_table(const Element& element);

/// The one element that a block such as <Mesh> must hold.
const Element& only_member(const Element& root, std::string_view block, std::string_view example);

/// The repeat of a block whose own attributes count. GEOS takes the last, and resets what that
/// leaves out; this warns of each value so lost.
const Element& last_block(const Element& root, std::string_view block, Case& input);

void add_warning(Case& input, const Location& where, const std::string& text);

}  // namespace flow3d::deck
