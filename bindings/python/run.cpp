// A run of a deck inside the Python process.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>

#include "core/files.hpp"
#include "core/log.hpp"
#include "library/lifetime.hpp"
#include "module.hpp"
#include "runtime/collective.hpp"
#include "runtime/failure.hpp"
#include "runtime/termination.hpp"
#include "simulation/input.hpp"
#include "simulation/takeover.hpp"
#include "solvers/hypre/library.hpp"

namespace flow3d::python {
namespace {

/// The fields of this rank's cells in one region, under names that do not depend on the deck.
std::vector<DataArray> fields_of(const Snapshot& snapshot, const Region& region) {
  const std::map<std::string, std::string> names{
      {"localToGlobalMap", "id"},
      {"elementCenter", "centre"},
      {"elementVolume", "volume"},
      {"pressure", "pressure"},
      {"initialPressure", "initial_pressure"},
      {"temperature", "temperature"},
      {"mass", "mass"},
      {region.fluid_name + "_density", "density"},
      {region.fluid_name + "_viscosity", "viscosity"},
      {region.porosity_name + "_porosity", "porosity"},
      {region.permeability_name + "_permeability", "permeability"}};
  std::vector<std::string> wanted;
  for (const auto& name : names) wanted.push_back(name.first);
  std::vector<int> cells;
  for (int i = 0; i < snapshot.mesh.owned(); ++i) {
    if (&snapshot.input.region_of(snapshot.mesh.block[i]) == &region) cells.push_back(i);
  }
  std::vector<DataArray> fields = cell_fields(snapshot, region, cells, wanted);
  for (DataArray& field : fields) field.name = names.at(field.name);
  return fields;
}

/// The events stay, since the time steps land on them.
void skip_outputs(Case& input) {
  for (Event& event : input.schedule.events) {
    if (event.target.kind != Target::Kind::solver) event.target = {};
  }
}

void run_deck(const std::filesystem::path& deck, const Parameters& parameters,
              const RunOptions& options, bool writes_outputs, bool logs) {
  const Stopwatch stopwatch;
  library::start(options.comm);
  const hypre::ScopedState hypre_state;
  const BorrowedSignals signals;
  const bool is_first = rank_of(options.comm) == 0;
  enable_log(logs && is_first);
  forget_reads();
  forget_warnings();

  Folder folder{options.folder};
  Report report;
  report.deck = deck;
  report.name = deck.stem();
  try {
    Case input = read_input(options.comm, {deck}, parameters);
    if (!writes_outputs) skip_outputs(input);
    report.startup_seconds = stopwatch.seconds();
    simulate(std::move(input), options, folder, report);
  } catch (const std::exception& exception) {
    const Error error = as_error(exception);
    report.status = error.status();
    report.error = error.what();
    if (is_first && folder.manifest && folder.manifest->has_begun())
      write_report(folder.path, report);
    throw Error(error);
  }
}

nb::object to_numpy(const DataArray& field) {
  const auto copy = [&](const auto& values) -> nb::object {
    using T = typename std::decay_t<decltype(values)>::value_type;
    const auto width = static_cast<std::size_t>(field.components);
    const std::array shape{values.size() / width, width};
    return nb::ndarray<nb::numpy, const T>(values.data(), width == 1 ? 1 : 2, shape.data(), {})
        .cast(nb::rv_policy::copy);
  };
  return std::visit(copy, field.values);
}

/// Returns a dictionary of fields for each simulated region.
nb::list run(const std::filesystem::path& deck, const Parameters& parameters,
             const std::filesystem::path& folder, bool writes_outputs, const std::string& backend,
             std::optional<int> comm, bool logs) {
  std::vector<std::vector<DataArray>> regions;
  RunOptions options;
  options.comm = communicator(comm);
  options.folder = folder;
  options.backend = options_named(backend, "", "").backend;
  options.at_end = [&](const Snapshot& snapshot) {
    for (const Region& region : snapshot.input.regions) {
      if (region.simulated) regions.push_back(fields_of(snapshot, region));
    }
  };
  without_gil([&] { run_deck(deck, parameters, options, writes_outputs, logs); });

  nb::list all;
  for (const std::vector<DataArray>& fields : regions) {
    nb::dict by_name;
    for (const DataArray& field : fields) by_name[field.name.c_str()] = to_numpy(field);
    all.append(by_name);
  }
  return all;
}

}  // namespace

void define_run(nb::module_& module) {
  using namespace nb::literals;
  module.def("run", run, "deck"_a, "parameters"_a, "folder"_a, "writes_outputs"_a, "backend"_a,
             "comm"_a.none(), "logs"_a);
}

}  // namespace flow3d::python
