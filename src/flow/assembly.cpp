#include "flow/assembly.hpp"

#include <limits>

#include "flow/laws.hpp"
#include "runtime/collective.hpp"
#include "sparse/crs_matrix.hpp"

namespace flow3d {
namespace kernels {

/// The model and the pressure, as a kernel reads them.
struct Cells {
  Cells(const Model& model, const ConstVector& pressure)
      : offsets(view(model.connections.offsets)),
        columns(view(model.connections.columns)),
        T(view(model.connections.values)),
        materials(view(model.materials)),
        material(view(model.material)),
        pore_volume(view(model.pore_volume)),
        G(view(model.gravity_potential)),
        p(view(pressure)) {}

  KOKKOS_FUNCTION Side side(int i) const {
    return side_of(materials(material(i)).fluid, p(i), G(i));
  }

  KOKKOS_FUNCTION Dual mass_gain(int i, double old_p) const {
    return flow3d::mass_gain(materials(material(i)), pore_volume(i), old_p, p(i));
  }

  View<const int> offsets, columns;
  View<const double> T;
  View<const Material> materials;
  View<const std::uint8_t> material;
  View<const double> pore_volume, G, p;
};

/// One thread fills one row. Each face is thus computed twice, but nothing needs an atomic.
struct AssembleRow {
  Cells cells;
  double dt;
  View<const double> old_p, pin, withdrawal;
  CrsMatrix jacobian;
  View<double> symmetric;  ///< Values on the same pattern; empty if not wanted.
  View<double> rhs, residual;

  KOKKOS_FUNCTION void store(int k, double exact, double symmetrized) const {
    jacobian.values(k) = exact;
    if (symmetric.size() > 0) symmetric(k) = symmetrized;
  }

  /// Keeps the row of a sealed cell without storage, or of a pinned one, solvable.
  static KOKKOS_FUNCTION double nonzero(double diagonal) {
    return diagonal != 0 ? diagonal : 1e-15;
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    const bool pinned = !std::isnan(pin(i));
    const Side own = cells.side(i);
    const Dual stored = cells.mass_gain(i, old_p(i));
    double R = stored.value + dt * withdrawal(i);
    double diagonal = stored.slope;
    double symmetric_diagonal = stored.slope;
    double known = 0;  // The sum of J_ij dp_j over pinned neighbours.

    int own_entry = 0;
    for (int k = jacobian.graph.row_map(i); k < jacobian.graph.row_map(i + 1); ++k) {
      const int j = jacobian.graph.entries(k);
      if (j == i) {
        own_entry = k;
        continue;
      }
      const Flux F = two_point_flux(cells.T(k), own, cells.side(j));
      R += dt * F.value;
      diagonal += dt * F.by_pi;
      symmetric_diagonal += dt * F.conductance;

      const bool neighbour_pinned = !std::isnan(pin(j));
      if (neighbour_pinned) known += dt * F.by_pj * (pin(j) - cells.p(j));
      const double coupled = pinned || neighbour_pinned ? 0 : dt;
      store(k, coupled * F.by_pj, -coupled * F.conductance);
    }

    store(own_entry, nonzero(diagonal), nonzero(symmetric_diagonal));
    residual(i) = pinned ? nonzero(diagonal) * (own.p - pin(i)) : R;
    rhs(i) = pinned ? 0 : -R - known;
  }
};

}  // namespace kernels

LinearSystem make_linear_system(const Model& model, bool with_symmetric) {
  const auto on_the_pattern = [&](const std::string& label) {
    Matrix A = model.connections;
    A.values = filled(label, A.values.size(), 0);
    return A;
  };
  LinearSystem system{on_the_pattern("system::jacobian"), std::nullopt,
                      Vector("system::rhs", model.owned()),
                      Vector("system::residual", model.owned())};
  if (with_symmetric) system.symmetric = on_the_pattern("system::symmetric");
  return system;
}

void assemble(const Model& model, const Step& step, const ConstVector& pressure,
              const LinearSystem& system) {
  Kokkos::parallel_for(
      "flow::assemble", over(system.rhs),
      kernels::AssembleRow{kernels::Cells(model, pressure), step.dt, view(step.old_pressure),
                           view(step.pinned_pressure), view(step.withdrawal),
                           crs_matrix(system.jacobian),
                           view(system.symmetric ? system.symmetric->values : Vector()),
                           view(system.rhs), view(system.residual)});
}

void set_pinned_updates(const Step& step, const ConstVector& pressure, const Vector& update) {
  const auto pin = view(step.pinned_pressure);
  const auto p = view(pressure);
  const auto dp = view(update);
  Kokkos::parallel_for(
      "flow::set_pinned_updates", over(update), KOKKOS_LAMBDA(int i) {
        if (!std::isnan(pin(i))) dp(i) = pin(i) - p(i);
      });
}

double residual_norm(const Step& step, const LinearSystem& system,
                     const NewtonParameters& parameters) {
  MPI_Comm comm = system.jacobian.comm();
  const auto R = view(system.residual);
  const auto old_mass = view(step.old_mass);
  const double floor = parameters.min_normalizer;
  const double infinity = std::numeric_limits<double>::infinity();

  double local = 0;
  if (parameters.norm == ResidualNorm::l2) {
    Kokkos::parallel_reduce(
        "flow::normalizer", over(system.residual),
        KOKKOS_LAMBDA(int i, double& total) { total += std::fmax(old_mass(i), floor); }, local);
    return norm(comm, system.residual) / std::sqrt(global_sum(comm, local));
  }
  Kokkos::parallel_reduce(
      "flow::residual_norm", over(system.residual),
      KOKKOS_LAMBDA(int i, double& largest) {
        // A NaN would lose every comparison, and pass for convergence.
        const double scaled = std::fabs(R(i)) / std::fmax(old_mass(i), floor);
        largest = std::isnan(scaled) ? infinity : std::fmax(largest, scaled);
      },
      Kokkos::Max<double>(local));
  return global_max(comm, local);
}

void compute_mass(const Model& model, const ConstVector& pressure, const Vector& mass) {
  const kernels::Cells cells(model, pressure);
  const auto m = view(mass);
  Kokkos::parallel_for(
      "flow::mass", over(mass), KOKKOS_LAMBDA(int i) {
        m(i) = fluid_mass(cells.materials(cells.material(i)), cells.pore_volume(i), cells.p(i));
      });
}

void compute_inflow(const Model& model, const Step& step, const ConstVector& pressure,
                    const Vector& inflow) {
  const kernels::Cells cells(model, pressure);
  const double dt = step.dt;
  const auto old_p = view(step.old_pressure);
  const auto pin = view(step.pinned_pressure);
  const auto withdrawal = view(step.withdrawal);
  const auto entered = view(inflow);
  Kokkos::parallel_for(
      "flow::inflow", over(inflow), KOKKOS_LAMBDA(int i) {
        if (std::isnan(pin(i))) {
          entered(i) = -dt * withdrawal(i);
          return;
        }
        double passed_on = 0;  // The diagonal's transmissibility is 0, and adds nothing.
        for (int k = cells.offsets(i); k < cells.offsets(i + 1); ++k) {
          passed_on +=
              two_point_flux(cells.T(k), cells.side(i), cells.side(cells.columns(k))).value;
        }
        entered(i) = cells.mass_gain(i, old_p(i)).value + dt * passed_on;
      });
}

}  // namespace flow3d
