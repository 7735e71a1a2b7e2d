#pragma once

// The steps of read_case. Each fills its part of the case from the deck's root.

#include "deck/attributes.hpp"
#include "deck/deck.hpp"
#include "mesh/whole_mesh.hpp"

namespace flow3d::deck {

/// Things that the deck refers to by name.
template <class T>
struct Catalogue {
  std::vector<std::string> names;
  std::vector<T> items;

  void add(const std::string& name, T item) {
    names.push_back(name);
    items.push_back(std::move(item));
  }

  const T& at(const Attribute& mention, const std::string& name, std::string_view kind) const {
    return items[look_up(mention, name, kind, names)];
  }
};

using Functions = Catalogue<std::shared_ptr<const Function>>;

struct Definitions {
  Catalogue<Shape> sets;
  Functions functions;
};

/// GEOS's preprocessor, for $parameters$, [units] and `arithmetic`. It leaves plain values in the
/// tree, and merges elements as GEOS's would. The overrides win over the deck's <Parameters>.
void preprocess(Element& root, const Parameters& overrides);

/// The size in SI of a unit such as MPa or bbl. An unknown one is bad input, without a place.
double unit_in_si(const std::string& name);

// The steps, roughly in the order in which read_case calls them.
void read_mesh(const Element& root, Case& input);
Catalogue<Shape> read_sets(const Element& root, const MeshInput& spec);
void read_regions(const Element& root, Case& input);
Functions read_functions(const Element& root, const Case& input);
const Element& read_solver(const Element& root, Case& input);  ///< Returns the events' target.
void read_wells(const Element& root, const Functions& functions, Case& input);
void read_heat(const Element& root, const Functions& functions, Case& input);
void read_imports(const Element& mesh, Case& input);
void read_specifications(const Element& root, const Definitions& defined, Case& input);
void check_initial_temperature(const Element& root, Case& input);
Catalogue<Target> read_outputs(const Element& root, const Definitions& defined, Case& input);
void read_events(const Element& root, const Definitions& defined, const Catalogue<Target>& targets,
                 Case& input);
void take_fingerprint(const Element& root, const Functions& functions, Case& input);

// Helpers that the steps share.

const Element& mesh_element(const Element& root);

/// The <SinglePhaseFVM> or <SinglePhaseHybridFVM>.
const Element& flow_solver(const Element& root);

void read_internal_mesh(const Element& mesh, Case& input);
void read_file_mesh(const Element& mesh, MeshInput& spec);

/// The polyline in a <VTKWell>'s file.
std::vector<Vec3> read_well_file(const Element& well);

/// The constitutive models, each as a region with just its own part filled in.
Catalogue<Region> read_models(const Elements& models);

/// The one model in a region's materialList whose tag holds `kind`.
const Element& material_of(const Element& region, std::string_view kind, const Elements& models);

/// The model that an attribute of the rock names, which must have that tag.
const Element& part_of(const Element& rock, std::string_view name, std::string_view tag,
                       const Elements& models);

/// An optional attribute for the temperature of fluid that enters. Without heat it is only warned
/// of.
std::optional<double> read_inflow_temperature(const Element& element, std::string_view name,
                                              Case& input);

/// The one fluid in a region's materialList.
const Element& fluid_of(const Element& region, const Elements& models);
Fluid read_fluid(const Element& element);
Table read_table(const Element& element);

void read_linear_solver(const Element& element, LinearParameters& linear, Forcing& forcing);

Aquifer read_aquifer(const Element& element, Specification faces, const Functions& functions);

/// A <SinglePhaseWell> or a <WellManager>; null if there is none.
const Element* well_solver(const Element& root);

/// Reads the well solver's own attributes, and returns the controls that it holds.
Catalogue<WellControls> read_well_solver(const Element& solver, const Functions& functions,
                                         Case& input);

/// The nodes and perforations of an <InternalWell> or a <VTKWell>.
void read_trajectory(const Element& element, Well& well);

/// The regions that a solver's targetRegions lists.
std::vector<std::string> target_regions(const Element& root, const Element& solver,
                                        const Case& input);

/// What an objectPath names: the faces, a well, or the cells of some blocks.
struct Objects {
  bool faces = false;
  std::optional<int> well;
  std::vector<bool> blocks;
};
Objects read_objects(const Element& element, std::string_view name, const Case& input);

/// Like read_objects, for a path that must name cells. Returns the mask of their blocks.
std::vector<bool> read_blocks_under(const Element& element, std::string_view name,
                                    const Case& input);

std::vector<NamedShape> read_set_names(const Attribute& list, const Definitions& defined);

/// The function that an optional attribute names, if any. Its inputs must all be known.
std::shared_ptr<const Function> read_function(const Element& element, std::string_view name,
                                              const Functions& functions);

/// Like read_function, for a table with one axis. Its inputVarNames are ignored.
std::optional<Table> read_curve(const Element& element, std::string_view name,
                                Interpolation interpolation, const Functions& functions);

/// The only element, or null if there is none. Throws if there are two.
const Element* at_most_one(const Elements& elements);

/// Like at_most_one, but also throws if there is none. `block` and `tag` go into the message.
const Element& exactly_one(const Elements& elements, const Element& root, std::string_view block,
                           std::string_view tag);

/// The last occurrence of a repeated block. GEOS takes only that one's attributes, and resets those
/// that it leaves out; this warns of each value so lost.
const Element& last_block(const Element& root, std::string_view block, Case& input);

void add_warning(Case& input, const Location& where, const std::string& text);

}  // namespace flow3d::deck
