// The kernel that assembles the residual and its derivatives.

#include "flow/assembly.hpp"
#include "flow/cells.hpp"
#include "runtime/loops.hpp"

namespace flow3d {
namespace kernels {

/// A stretch of the pattern, from entry `first` on. J may be the same array as T.
struct Entries {
  int first;
  const int* columns;
  const double* T;
  double* J;
};

/// One thread fills one row. Each face is thus computed twice, but nothing needs an atomic.
template <bool uniform>
struct AssembleRow {
  Cells<uniform> cells;
  const Slopes* slopes;  ///< Null if the transmissibilities are constant.
  double dt;
  const double *old_p, *pin, *withdrawal;
  double* jacobian;
  double* symmetric;  ///< Values on the same pattern; null if not wanted.
  double *rhs, *residual;

  /// All that a row needs of its own cell.
  struct Own {
    int begin, end;
    Side side;
    Dual stored;  ///< Its residual without the fluxes.
    bool pinned;
  };

  KOKKOS_FUNCTION Own read_own(int i) const {
    const Dual gain = cells.mass_gain(i, old_p[i]);
    return {cells.offsets(i),
            cells.offsets(i + 1),
            cells.side(i),
            {gain.value + dt * withdrawal[i], gain.slope},
            !std::isnan(pin[i])};
  }

  KOKKOS_FUNCTION void fill(int i, const Own& own, const Entries& entries) const {
    const auto& [first, columns, T, J] = entries;
    double R = own.stored.value;
    double diagonal = own.stored.slope;
    double symmetric_diagonal = own.stored.slope;
    double known = 0;  // The sum of J_ij dp_j over pinned neighbours.

    int own_entry = 0;
    for (int k = own.begin; k < own.end; ++k) {
      const int j = columns[k - first];
      if (j == i) {
        own_entry = k;
        continue;
      }
      const double pin_j = pin[j];
      const Side other = cells.side(j);
      Flux F = two_point_flux(T[k - first], own.side, other);
      if (!uniform && slopes != nullptr) {
        F.by_pi += F.by_T * slopes[k].by_pi;
        F.by_pj += F.by_T * slopes[k].by_pj;
      }
      R += dt * F.value;
      diagonal += dt * F.by_pi;
      symmetric_diagonal += dt * F.conductance;

      const bool neighbour_pinned = !std::isnan(pin_j);
      if (neighbour_pinned) known += dt * F.by_pj * (pin_j - other.p);
      const double coupled = own.pinned || neighbour_pinned ? 0 : dt;
      J[k - first] = coupled * F.by_pj;
      if (symmetric != nullptr) symmetric[k] = -coupled * F.conductance;
    }

    J[own_entry - first] = nonzero_diagonal(diagonal);
    if (symmetric != nullptr) symmetric[own_entry] = nonzero_diagonal(symmetric_diagonal);
    residual[i] = own.pinned ? nonzero_diagonal(diagonal) * (own.side.p - pin[i]) : R;
    rhs[i] = own.pinned ? 0 : -R - known;
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    fill(i, read_own(i), {0, cells.columns.data(), cells.T.data(), jacobian});
  }
};

/// On a GPU, a team passes its rows' entries through shared memory, so that it reads and writes
/// whole cache lines.
template <class Row>
struct AssembleRows {
  static constexpr int turns = usual_row_length;
  static constexpr int usual = turns * cells_per_team;  ///< Entries.

  Row row;
  int rows;
  int scratch_bytes;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int first_row = team.league_rank() * cells_per_team;
    const int end_row = first_row + cells_per_team < rows ? first_row + cells_per_team : rows;
    const int first = row.cells.offsets(first_row);
    const int count = row.cells.offsets(end_row) - first;
    const int t = team.team_rank();
    const bool has_row = first_row + t < rows;
    auto* values = static_cast<double*>(team.team_scratch(0).get_shmem(scratch_bytes));
    const int capacity = scratch_bytes / entry_bytes;
    int* columns = reinterpret_cast<int*>(values + capacity);

    Fixed<double, turns> T;
    Fixed<int, turns> j;
    for (int m = 0; m < turns; ++m) {
      const int k = t + m * cells_per_team;
      T[m] = k < count ? row.cells.T(first + k) : 0;
      j[m] = k < count ? row.cells.columns(first + k) : 0;
    }
    const auto own = row.read_own(has_row ? first_row + t : first_row);
    for (int m = 0; m < turns; ++m) {
      values[t + m * cells_per_team] = T[m];
      columns[t + m * cells_per_team] = j[m];
    }
    for (int k = usual + t; k < count; k += cells_per_team) {
      values[k] = row.cells.T(first + k);
      columns[k] = row.cells.columns(first + k);
    }
    team.team_barrier();
    if (has_row) row.fill(first_row + t, own, {first, columns, values, values});
    team.team_barrier();
    for (int m = 0; m < turns; ++m) {
      const int k = t + m * cells_per_team;
      if (k < count) row.jacobian[first + k] = values[k];
    }
    for (int k = usual + t; k < count; k += cells_per_team) row.jacobian[first + k] = values[k];
  }
};

template <bool uniform>
void assemble(const Model& model, const Step& step, const ConstVector& pressure,
              const LinearSystem& system) {
  using Row = AssembleRow<uniform>;
  const Row row{{model, pressure},
                model.slopes.data(),
                step.dt,
                step.old_pressure.data(),
                step.pinned_pressure.data(),
                step.withdrawal.data(),
                system.jacobian.values.data(),
                system.symmetric ? system.symmetric->values.data() : nullptr,
                system.rhs.data(),
                system.residual.data()};
  if constexpr (config::has_gpu) {
    if (const auto shape = assembly_team(model.pattern.most_entries_in_team, limits())) {
      return device::parallel_for(
          "flow::assemble",
          teams<BoundedTeams<assembly_registers>>(divide_up(model.cells(), cells_per_team), *shape),
          AssembleRows<Row>{row, model.cells(), shape->scratch_bytes});
    }
  }
  for_each("flow::assemble", model.cells(), row);
}

void clear_well_rows(const Model& model, const LinearSystem& system) {
  const int first = model.pattern.cell_entries;
  const std::size_t count = system.jacobian.values.size() - first;
  fill(system.jacobian.values.slice(first, count), 0);
  if (system.symmetric) fill(system.symmetric->values.slice(first, count), 0);
  fill(system.rhs.slice(model.cells(), model.rows() - model.cells()), 0);
}

}  // namespace kernels

void assemble(const Model& model, const Step& step, const ConstVector& pressure,
              const LinearSystem& system) {
  if (model.rows() > model.cells()) kernels::clear_well_rows(model, system);
  if (model.rock) connect_cells(model, *model.rock, pressure);
  if (model.only_material) return kernels::assemble<true>(model, step, pressure, system);
  kernels::assemble<false>(model, step, pressure, system);
}

}  // namespace flow3d
