#include "simulation/capacity.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "core/config.hpp"
#include "core/log.hpp"
#include "runtime/collective.hpp"
#include "runtime/failure.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {
namespace {

/// Multigrid pads a row of 7 entries to 8.
constexpr GlobalIndex max_cells_on_rank = std::numeric_limits<int>::max() / 8;

// Lower bounds, without any solver: the mesh and the fields, then the model and the Jacobian.
constexpr double host_bytes_per_cell = 160;
constexpr double device_bytes_per_cell = 240;

/// Heat adds the conductances, four blocks, and the coupled matrix.
double model_bytes_per_cell(const SolverSettings& settings) {
  return device_bytes_per_cell + (settings.block_size == 2 ? 950 : 0);
}

/// Measured on a GPU: multigrid on SPE10, and Jacobi, the smallest of the other preconditioners, on
/// a million cells. The figures for hypre include its memory pool.
double preconditioner_bytes_per_cell(const SolverSettings& settings) {
  const bool multigrid = settings.preconditioner == Preconditioning::amg;
  const bool has_heat = settings.block_size == 2;
  if (settings.backend == Backend::hypre) return (multigrid ? 1090 : 700) * (has_heat ? 3.3 : 1);
  return (multigrid ? 240 : 70) * settings.block_size;
}

/// GMRES adds a vector for each iteration up to its restart.
double solver_bytes_per_cell(const SolverSettings& settings) {
  const bool keeps_basis = settings.method == Method::gmres || settings.method == Method::fgmres;
  const int vectors = keeps_basis ? std::min(settings.restart, settings.max_iterations) : 0;
  return preconditioner_bytes_per_cell(settings) +
         (settings.method == Method::fgmres ? 16.0 : 8.0) * vectors * settings.block_size;
}

}  // namespace

void check_capacity(MPI_Comm comm, const MeshInput& spec, const Index3& split) {
  const Index3 cells = cell_counts(spec);
  const GlobalIndex own = product(piece_of(rank_of(comm), cells, split).size);
  const GlobalIndex largest = global_max(comm, own);
  if (largest > max_cells_on_rank) {
    throw bad_input(
        spec.where,
        fmt::format("of these {} cells one rank would own {}, and a rank's 32-bit count of "
                    "matrix entries allows {}; use at least {} ranks",
                    product(cells), largest, max_cells_on_rank,
                    (product(cells) - 1) / max_cells_on_rank + 1));
  }

  const double per_cell = host_bytes_per_cell + (config::has_gpu ? 0 : device_bytes_per_cell);
  const double needed = per_cell * static_cast<double>(own * machine().ranks_on_node);
  const double installed = installed_memory();
  collectively(comm, [&] {
    if (needed <= installed) return;
    throw Error(ExitStatus::machine,
                fmt::format("{}: these {} cells need over {:.0f} GB on a node that has {:.0f} GB; "
                            "use more nodes",
                            to_string(spec.where), product(cells), needed / 1e9, installed / 1e9));
  });
}

void check_gpu_memory(const Mesh& mesh, const SolverSettings& settings) {
  // A run that might fit is let through, since each allocation is checked too.
  constexpr double certain_share = 0.7;
  const double on_card = static_cast<double>(mesh.owned()) * machine().ranks_on_gpu;
  const double bytes =
      on_card * (model_bytes_per_cell(settings) + preconditioner_bytes_per_cell(settings));
  collectively(mesh.comm(), [&] {
    require_free_memory(static_cast<std::size_t>(certain_share * bytes),
                        fmt::format("{:.0f} cells need about {:.0f} bytes", on_card, bytes));
  });
}

void log_memory(const Mesh& mesh, const Case& input, const SolverSettings& settings) {
  // A cell of n faces has tables of n^2 numbers, and the solver as many entries. Measured on
  // tetrahedra.
  const double mimetic = input.inner_product ? 70 * std::pow(mesh.most_faces(), 2) : 0;
  const double megacells = global_max(mesh.comm(), mesh.owned()) / 1e6;
  const double host = megacells * host_bytes_per_cell;
  const double device =
      megacells * (model_bytes_per_cell(settings) + mimetic + solver_bytes_per_cell(settings));
  log_line("memory     about {:.0f} MB for a rank's data; with a GPU, {:.0f} MB of that are on it",
           std::ceil(host + device), std::ceil(device));
}

}  // namespace flow3d
