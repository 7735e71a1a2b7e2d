// libFuzzer's entry, for the reader that FLOW3D_FUZZ names. A reader may refuse its input with an
// Error; all else is a finding. .ci/fuzz runs this.

#include "core/text.hpp"
#include "deck/numbers.hpp"
#include "doctor/diagnosis.hpp"
#include "mesh/corner_point/grid.hpp"
#include "simulation/input.hpp"
#include "simulation/restart.hpp"
#include "sparse/files/files.hpp"
#include "support/files.hpp"
#include "support/restarts.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

const Scratch scratch;

void require(bool holds) {
  if (!holds) std::abort();
}

/// The first byte chooses a sample. Each line after it has a byte that chooses one of the sample's
/// attributes, and then its new value, in which @ stands for the old.
std::string edited_sample(const std::string& edits) {
  static const std::array samples{own_deck("wells.xml"), own_deck("fault.xml"),
                                  own_deck("rate_schedule.xml")};
  std::string text = samples.at(static_cast<unsigned char>(edits[0]) % samples.size());
  for (std::string edit : split(edits.substr(1), "\n")) {
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; (at = text.find("=\"", at)) != std::string::npos;)
      starts.push_back(at += 2);
    const std::size_t start = starts[static_cast<unsigned char>(edit[0]) % starts.size()];
    const std::size_t length = text.find('"', start) - start;
    if (const std::size_t old = edit.find('@', 1); old != std::string::npos)
      edit.replace(old, 1, text, start, length);
    text.replace(start, length, edit, 1);
  }
  return text;
}

void fuzz_deck(const std::string& bytes) {
  const Case input =
      read_case({scratch.write("deck.xml", bytes[0] == '<' ? bytes : edited_sample(bytes))});
  for (const Specification& source : input.sources) {
    if (source.function) value_at(*source.function, 1);
  }
}

void fuzz_table(const std::string& bytes) {
  const fs::path path = scratch.write("table.txt", bytes);
  const std::vector<double> values = read_numbers(path);
  require(std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); }));
  require(read_coordinates(path) == values);
}

void fuzz_grid(const std::string& bytes) {
  const WholeMesh mesh =
      corner_point::make_mesh(corner_point::read_grid({scratch.write("grid.grdecl", bytes)}));
  for (const Connection& c : connect(mesh).listed)
    require(std::isfinite(c.shapes[0]) && c.multiplier > 0);
}

void check_stored(const matrix_files::StoredSystem& system) {
  const auto check = [&](const std::vector<Entry>& entries, GlobalIndex columns) {
    for (const auto& [i, j, value] : entries)
      require(0 <= i && i < system.rows && 0 <= j && j < columns && std::isfinite(value));
  };
  check(system.matrix, system.rows);
  if (system.b) check(*system.b, 1);
  if (system.guess) check(*system.guess, 1);
}

/// The first bytes tell the format. What is no matrix is tried as a right-hand side.
void fuzz_matrix(const std::string& bytes) {
  static const fs::path empty =
      scratch.write("empty.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 0\n");
  const fs::path path = scratch.write("A.00000", bytes);
  try {
    check_stored(matrix_files::read_system(MPI_COMM_WORLD, path));
  } catch (const Error& error) {
    require(error.status() == ExitStatus::bad_input);
    check_stored(matrix_files::read_system(MPI_COMM_WORLD, empty, path));
  }
}

void fuzz_restart(const std::string& bytes) {
  static const fs::path data = setting("FLOW3D_TEST_DATA");
  static Case input = read_case({data / "format1.xml"});
  static const Mesh mesh = make_mesh(MPI_COMM_WORLD, input.mesh, {});

  const fs::path path =
      scratch.write("a.root", bytes[0] == '{' ? stored_restart_with(bytes) : bytes);
  const Checkpoint checkpoint = read_restart(path, mesh, input).checkpoint;

  for (const WellState& well : checkpoint.reservoir.wells)
    require(well.control <= Control::stopped && well.p.size() == well.q.size());
  EventClock clock(input.schedule);
  clock.restore(checkpoint.clock, checkpoint.reservoir.time);
  for (int cycles = 0; cycles < 3 && clock.running(); ++cycles, clock.end_cycle()) {
    clock.begin_cycle(checkpoint.stepper.habit.proposal, checkpoint.reservoir.time);
    while (clock.next_event([](const Event& /*event*/) { return true; }) != nullptr) continue;
  }
}

void fuzz_doctor(const std::string& bytes) {
  const doctor::Program program{
      {doctor::read_binary(scratch.write("libsome.so", bytes))}, {}, {}, {}};
  doctor::diagnose(program, doctor::supposed_platform(90, 12080));
}

}  // namespace
}  // namespace flow3d::test

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) { return MPI_Init(argc, argv); }

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace flow3d::test;
  static const auto target =
      std::map<std::string, void (*)(const std::string&)>{
          {"deck", fuzz_deck},       {"table", fuzz_table},   {"market", fuzz_matrix},
          {"hypre", fuzz_matrix},    {"petsc", fuzz_matrix},  {"packed", fuzz_matrix},
          {"restart", fuzz_restart}, {"doctor", fuzz_doctor}, {"grid", fuzz_grid}}
          .at(setting("FLOW3D_FUZZ"));
  try {
    if (size > 0) target({data, size});
  } catch (const flow3d::Error& error) {
    require(error.status() == flow3d::ExitStatus::bad_input);
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
