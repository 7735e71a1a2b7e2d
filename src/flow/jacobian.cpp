// The kernel that assembles the residual and its derivatives.

#include "flow/assembly.hpp"
#include "flow/model_view.hpp"

namespace flow3d {
namespace kernels {

/// R_i = m_i(p) - m_i^n + dt (sum_j F_ij + q_i), and its derivatives. One thread fills one row, so
/// each face is computed twice, but nothing needs an atomic.
///
/// Moves 20 bytes for each entry and 68 for each cell: 208 for a hexahedron.
template <bool uniform>
struct AssembleRow {
  AssembleRow(const Model& model, const Step& step, const ConstVector& pressure,
              const LinearSystem& system)
      : cells(model, pressure),
        slopes(view(model.slopes)),
        dt(step.dt),
        old_p(view(step.old_pressure)),
        dirichlet(view(step.dirichlet_pressure)),
        withdrawal(view(step.withdrawal)),
        jacobian(view(system.jacobian.values)),
        symmetric(view(system.symmetric ? system.symmetric->values : Vector())),
        rhs(view(system.rhs)),
        residual(view(system.residual)) {}

  /// All that a row needs of its own cell.
  struct Own {
    int begin, end;
    FluidState state;
    Dual stored;  ///< The accumulation and source terms of R_i.
    bool is_dirichlet;
  };

  KOKKOS_FUNCTION Own read_own(int i) const {
    const Dual gain = cells.mass_gain(i, old_p(i));
    return {cells.T.begin(i),
            cells.T.end(i),
            cells.state(i),
            {gain.value + dt * withdrawal(i), gain.slope},
            !std::isnan(dirichlet(i))};
  }

  /// The columns, the transmissibilities T and the Jacobian's values J are given from entry `first`
  /// on. J may be the same memory as T.
  template <class Indices, class Values>
  KOKKOS_FUNCTION void fill(int i, const Own& own, int first, const Indices& columns,
                            const Values& T, const Values& J) const {
    double R = own.stored.value;
    double diagonal = own.stored.slope;
    double symmetric_diagonal = own.stored.slope;
    double known = 0;  // The sum of J_ij dp_j over the Dirichlet neighbours.

    int own_entry = 0;
    for (int k = own.begin; k < own.end; ++k) {
      const int j = columns(k - first);
      if (j == i) {
        own_entry = k;
        continue;
      }
      const double given_j = dirichlet(j);
      const FluidState other = cells.state(j);
      Flux F = two_point_flux(T(k - first), own.state, other);
      if (!uniform && slopes.size() > 0) {
        F.by_pi += F.by_T * slopes(k).by_pi;
        F.by_pj += F.by_T * slopes(k).by_pj;
      }
      R += dt * F.value;
      diagonal += dt * F.by_pi;
      symmetric_diagonal += dt * F.conductance;

      const bool j_is_dirichlet = !std::isnan(given_j);
      if (j_is_dirichlet) known += dt * F.by_pj * (given_j - other.p);
      const double coupled = own.is_dirichlet || j_is_dirichlet ? 0 : dt;
      J(k - first) = coupled * F.by_pj;
      if (symmetric.size() > 0) symmetric(k) = -coupled * F.conductance;
    }

    J(own_entry - first) = nonzero_diagonal(diagonal);
    if (symmetric.size() > 0) symmetric(own_entry) = nonzero_diagonal(symmetric_diagonal);
    residual(i) = own.is_dirichlet ? nonzero_diagonal(diagonal) * (own.state.p - dirichlet(i)) : R;
    rhs(i) = own.is_dirichlet ? 0 : -R - known;
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    fill(i, read_own(i), 0, cells.T.columns, cells.T.values, jacobian);
  }

  ModelView<uniform> cells;
  View<const Slopes> slopes;  ///< Empty if the transmissibilities are constant.
  double dt;
  View<const double> old_p, dirichlet, withdrawal;
  View<double> jacobian;
  View<double> symmetric;  ///< Values on the same pattern; empty if not wanted.
  View<double> rhs, residual;
};

/// The assembly kernel for GPUs. A team stages its rows' entries in scratch memory, so that it
/// reads and writes whole cache lines. On an H100, that is a third faster than AssembleRow alone.
template <class Row>
struct AssembleRowsByTeam {
  static constexpr int turns = usual_row_length;
  static constexpr int usual = turns * cells_per_team;  ///< The entries of a team of hexahedra.

  Row row;
  int rows;
  int capacity;  ///< The number of entries that fit in the scratch memory.

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const CsrView& T = row.cells.T;
    const int first_row = team.league_rank() * cells_per_team;
    const int end_row = first_row + cells_per_team < rows ? first_row + cells_per_team : rows;
    const int first = T.offsets(first_row);
    const int count = T.offsets(end_row) - first;
    const int t = team.team_rank();
    const bool has_row = first_row + t < rows;
    const ScratchView<double*> values(team.team_scratch(0), capacity);
    const ScratchView<int*> columns(team.team_scratch(0), capacity);

    // Load the first `usual` entries into registers before storing any, so that the loads overlap.
    Fixed<double, turns> loaded_values;
    Fixed<int, turns> loaded_columns;
    for (int m = 0; m < turns; ++m) {
      const int k = t + m * cells_per_team;
      loaded_values[m] = k < count ? T.values(first + k) : 0;
      loaded_columns[m] = k < count ? T.columns(first + k) : 0;
    }
    const auto own = row.read_own(has_row ? first_row + t : first_row);
    for (int m = 0; m < turns; ++m) {
      values(t + m * cells_per_team) = loaded_values[m];
      columns(t + m * cells_per_team) = loaded_columns[m];
    }
    for (int k = usual + t; k < count; k += cells_per_team) {
      values(k) = T.values(first + k);
      columns(k) = T.columns(first + k);
    }
    team.team_barrier();
    if (has_row) row.fill(first_row + t, own, first, columns, values, values);
    team.team_barrier();
    for (int m = 0; m < turns; ++m) {
      const int k = t + m * cells_per_team;
      if (k < count) row.jacobian(first + k) = values(k);
    }
    for (int k = usual + t; k < count; k += cells_per_team) row.jacobian(first + k) = values(k);
  }
};

template <class Row>
void launch(const Model& model, const Row& row) {
  const Space& space = model.space();
  const auto shape = assembly_team(model.pattern.most_entries_in_team, limits());
  if (!space.gpu_kernels || !shape)
    return device::parallel_for("flow::assemble", range(space, model.cells()), row);
  const int count = divide_up(model.cells(), cells_per_team);
  device::parallel_for(
      "flow::assemble", teams<BoundedTeams<assembly_registers>>(space, count, *shape),
      AssembleRowsByTeam<Row>{row, model.cells(), shape->scratch_bytes / entry_bytes});
}

void clear_well_rows(const Model& model, const LinearSystem& system) {
  const int first = model.pattern.cell_entries;
  const std::size_t count = system.jacobian.values.size() - first;
  fill(model.space(), system.jacobian.values.slice(first, count), 0);
  if (system.symmetric) fill(model.space(), system.symmetric->values.slice(first, count), 0);
  fill(model.space(), system.rhs.slice(model.cells(), model.rows() - model.cells()), 0);
}

}  // namespace kernels

void assemble(const Model& model, const Step& step, const ConstVector& pressure,
              const LinearSystem& system) {
  if (model.rows() > model.cells()) kernels::clear_well_rows(model, system);
  if (model.rock) connect_cells(model, *model.rock, pressure);
  if (model.only_material)
    return kernels::launch(model, kernels::AssembleRow<true>(model, step, pressure, system));
  kernels::launch(model, kernels::AssembleRow<false>(model, step, pressure, system));
}

}  // namespace flow3d
