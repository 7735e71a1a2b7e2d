#pragma once

// From a GEOS deck to a Case.

#include "case/case.hpp"
#include "deck/element.hpp"

namespace flow3d {

/// Values for a deck's $parameters$, by name.
using Parameters = std::map<std::string, std::string>;

/// Reads a GEOS deck; several files are included in turn. The first fault is thrown as bad input,
/// with its file and line.
Case read_case(const std::vector<std::filesystem::path>& files, const Parameters& overrides = {});

// The same in three steps, so that only one rank need read a mesh file.
namespace deck {

/// The preprocessed tree, which has only elements and attributes that flow3d knows.
Element read_deck(const std::vector<Source>& sources, const Parameters& overrides);

/// Null for a mesh that flow3d makes itself.
std::shared_ptr<WholeMesh> read_mesh_file(const Element& root);

/// Builds the Case. It needs only the outline of the mesh file, not its cells.
Case read_case(const Element& root, std::shared_ptr<WholeMesh> mesh_file);

}  // namespace deck
}  // namespace flow3d
