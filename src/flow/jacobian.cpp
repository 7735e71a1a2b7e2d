// The kernel that assembles the residual and its derivatives.

#include "flow/assembly.hpp"
#include "flow/model_view.hpp"
#include "runtime/simd.hpp"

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

  /// A row's sums over its faces.
  struct Totals {
    double R, diagonal, symmetric_diagonal;
    double known;  ///< The sum of J_ij dp_j over the Dirichlet neighbours.
  };

  static KOKKOS_FUNCTION Totals start(const Own& own) {
    return {own.stored.value, own.stored.slope, own.stored.slope, 0};
  }

  /// Adds the face of entry k, which leads to cell j, and returns J_ij.
  KOKKOS_FUNCTION double add_face(const Own& own, int k, int j, double T, Totals& sum) const {
    const double given_j = dirichlet(j);
    const FluidState other = cells.state(j);
    Flux F = two_point_flux(T, own.state, other);
    if (!uniform && slopes.size() > 0) {
      F.by_pi += F.by_T * slopes(k).by_pi;
      F.by_pj += F.by_T * slopes(k).by_pj;
    }
    sum.R += dt * F.value;
    sum.diagonal += dt * F.by_pi;
    sum.symmetric_diagonal += dt * F.conductance;

    const bool j_is_dirichlet = !std::isnan(given_j);
    if (j_is_dirichlet) sum.known += dt * F.by_pj * (given_j - other.p);
    const double coupled = own.is_dirichlet || j_is_dirichlet ? 0 : dt;
    if (symmetric.size() > 0) symmetric(k) = -coupled * F.conductance;
    return coupled * F.by_pj;
  }

  /// Stores the residual, and returns J_ii, which is entry k.
  KOKKOS_FUNCTION double finish(int i, const Own& own, int k, const Totals& sum) const {
    const double diagonal = nonzero_diagonal(sum.diagonal);
    const double excess = own.state.p - dirichlet(i);
    if (symmetric.size() > 0) symmetric(k) = nonzero_diagonal(sum.symmetric_diagonal);
    residual(i) = own.is_dirichlet ? diagonal * excess : sum.R;
    rhs(i) = own.is_dirichlet ? 0 : -sum.R - sum.known;
    return diagonal;
  }

  /// The columns, the transmissibilities T and the Jacobian's values J are given from entry `first`
  /// on. J may be the same memory as T.
  template <class Indices, class Values>
  KOKKOS_FUNCTION void fill(int i, const Own& own, int first, const Indices& columns,
                            const Values& T, const Values& J) const {
    Totals sum = start(own);
    int own_entry = 0;
    for (int k = own.begin; k < own.end; ++k) {
      const int j = columns(k - first);
      if (j == i) {
        own_entry = k;
      } else {
        J(k - first) = add_face(own, k, j, T(k - first), sum);
      }
    }
    J(own_entry - first) = finish(i, own, own_entry, sum);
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

#if !FLOW3D_HAS_GPU
/// The assembly kernel for CPUs. Inside a box, a run of rows has the same distances to its
/// neighbours, so a vector instruction takes the same face of several. That is for the usual case:
/// one material, a constant viscosity, and no symmetric part.
struct AssembleRuns {
  static constexpr int longest = 64;

  AssembleRow<true> row;

  static bool suits(const AssembleRow<true>& row) {
    return row.cells.only_material.fluid.viscosibility == 0 && row.symmetric.size() == 0;
  }

  struct Run {
    int rows;
    bool is_shifted;  ///< Whether each has the columns of the one before it, plus 1.
  };

  /// The rows from i on, before `end`, that are as long as row i.
  Run run_from(int i, int end) const {
    const CsrView& T = row.cells.T;
    const int length = T.end(i) - T.begin(i);
    int rows = 1;
    while (rows < longest && i + rows < end && T.end(i + rows) - T.begin(i + rows) == length)
      ++rows;
    int differ = 0;
    for (int k = T.begin(i); k < T.begin(i + rows - 1); ++k)
      differ |= T.columns(k + length) - T.columns(k) - 1;
    return {rows, differ == 0};
  }

  void fill_run(int i, int rows) const {
    AssembleRow<true> usual = row;  // These tell the compiler which branches to drop.
    usual.cells.only_material.fluid.viscosibility = 0;
    usual.symmetric = {};
    const CsrView& T = usual.cells.T;
    const int first = T.begin(i);
    const int length = T.end(i) - first;

    Fixed<double, longest> R;
    Fixed<double, longest> diagonal;
    Fixed<double, longest> known;
    FLOW3D_INDEPENDENT for (int m = 0; m < rows; ++m) {
      const Dual stored = usual.read_own(i + m).stored;
      R[m] = stored.value;
      diagonal[m] = stored.slope;
      known[m] = 0;
    }
    for (int k = first; k < first + length; ++k) {
      const int j = T.columns(k);
      if (j == i) continue;
      FLOW3D_INDEPENDENT for (int m = 0; m < rows; ++m) {
        AssembleRow<true>::Totals sum{R[m], diagonal[m], 0, known[m]};
        const std::ptrdiff_t entry = k + std::ptrdiff_t{m} * length;
        usual.jacobian(entry) =
            usual.add_face(usual.read_own(i + m), 0, j + m, T.values(entry), sum);
        R[m] = sum.R;
        diagonal[m] = sum.diagonal;
        known[m] = sum.known;
      }
    }
    const int own_entry = T.find(i, i);
    FLOW3D_INDEPENDENT for (int m = 0; m < rows; ++m) {
      usual.jacobian(own_entry + std::ptrdiff_t{m} * length) =
          usual.finish(i + m, usual.read_own(i + m), 0, {R[m], diagonal[m], 0, known[m]});
    }
  }

  void operator()(int first, int end) const {
    for (int i = first; i < end;) {
      const auto [rows, is_shifted] = run_from(i, end);
      if (is_shifted && rows >= 4) {
        fill_run(i, rows);
      } else {
        for (int m = 0; m < rows; ++m) row(i + m);
      }
      i += rows;
    }
  }
};
#endif

template <class Row>
void launch(const Model& model, const Row& row) {
  const Space& space = model.space();
#if !FLOW3D_HAS_GPU
  if constexpr (std::is_same_v<Row, AssembleRow<true>>) {
    if (!space.gpu_kernels && AssembleRuns::suits(row))
      return for_each_block("flow::assemble", space, model.cells(), 4096, AssembleRuns{row});
  }
#endif
  const auto shape = assembly_team(model.pattern.most_entries_in_team, limits());
  if (!space.gpu_kernels || !shape)
    return device::parallel_for("flow::assemble", range(space, model.cells()), row);
  const int count = divide_up(model.cells(), cells_per_team);
  device::parallel_for(
      "flow::assemble", teams<BoundedTeams<assembly_registers>>(space, count, *shape),
      AssembleRowsByTeam<Row>{row, model.cells(), shape->scratch_bytes / entry_bytes});
}

}  // namespace kernels

void clear_well_rows(const Model& model, const LinearSystem& system) {
  if (model.rows() == model.cells()) return;
  const int first = model.pattern.cell_entries;
  const std::size_t count = system.jacobian.values.size() - first;
  fill(model.space(), system.jacobian.values.slice(first, count), 0);
  if (system.symmetric) fill(model.space(), system.symmetric->values.slice(first, count), 0);
  fill(model.space(), system.rhs.slice(model.cells(), model.rows() - model.cells()), 0);
}

void assemble(const Model& model, const Step& step, const ConstVector& pressure,
              const LinearSystem& system) {
  clear_well_rows(model, system);
  if (model.rock) connect_cells(model, *model.rock, pressure);
  if (model.only_material)
    return kernels::launch(model, kernels::AssembleRow<true>(model, step, pressure, system));
  kernels::launch(model, kernels::AssembleRow<false>(model, step, pressure, system));
}

}  // namespace flow3d
