#include "simulation/capacity.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <limits>

#include "core/config.hpp"
#include "runtime/collective.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {
namespace {

constexpr GlobalIndex max_cells_on_rank = std::numeric_limits<int>::max() / (faces_per_cell + 1);

// Lower bounds, without any solver: the mesh and the fields, then the model and the Jacobian.
constexpr double host_bytes_per_cell = 160;
constexpr double device_bytes_per_cell = 240;

}  // namespace

void check_capacity(MPI_Comm comm, const CartesianGrid& grid, const Index3& split) {
  const Index3 cells = cell_counts(grid);
  const GlobalIndex own = product(piece_of(rank_of(comm), cells, split).size);
  const GlobalIndex largest = global_max(comm, own);
  if (largest > max_cells_on_rank) {
    throw bad_input(
        grid.where,
        fmt::format("of these {} cells one rank would own {}, and a rank's 32-bit count of "
                    "matrix entries allows {}; use at least {} ranks",
                    product(cells), largest, max_cells_on_rank,
                    (product(cells) - 1) / max_cells_on_rank + 1));
  }

  const double per_cell = host_bytes_per_cell + (config::has_gpu ? 0 : device_bytes_per_cell);
  const double needed = per_cell * static_cast<double>(own * machine().ranks_on_node);
  const auto installed = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  collectively(comm, [&] {
    if (needed <= installed) return;
    throw Error(ExitStatus::machine,
                fmt::format("{}: these {} cells need over {:.0f} GB on a node that has {:.0f} GB; "
                            "use more nodes",
                            to_string(grid.where), product(cells), needed / 1e9, installed / 1e9));
  });
}

}  // namespace flow3d
