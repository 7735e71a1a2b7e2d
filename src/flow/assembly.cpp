#include "flow/assembly.hpp"

#include <limits>

#include "flow/model_view.hpp"
#include "runtime/collective.hpp"

namespace flow3d {

LinearSystem make_linear_system(const Model& model, bool with_symmetric) {
  const auto on_the_pattern = [&](const std::string& label) {
    Matrix A = model.pattern.matrix;
    A.values = filled(A.space, label, A.values.size(), 0);
    return A;
  };
  LinearSystem system{on_the_pattern("system::jacobian"), std::nullopt,
                      Vector("system::rhs", model.rows()),
                      Vector("system::residual", model.cells())};
  if (with_symmetric) system.symmetric = on_the_pattern("system::symmetric");
  return system;
}

std::optional<int> first_sealed_source(const Step& step, const LinearSystem& system) {
  const int cells = static_cast<int>(step.withdrawal.size());
  const auto withdrawal = view(step.withdrawal);
  const auto rhs = view(system.rhs);
  const CsrView J(system.jacobian);
  const int first = first_where(
      "flow::first_sealed_source", system.jacobian.space, cells, KOKKOS_LAMBDA(int i) {
        if (withdrawal(i) == 0 || rhs(i) == 0) return false;
        double magnitude = 0;
        for (int k = J.begin(i); k < J.end(i); ++k) magnitude += std::fabs(J.values(k));
        return magnitude == nonzero_diagonal(0);
      });
  return first < cells ? std::optional(first) : std::nullopt;
}

void set_dirichlet_updates(const Space& space, const Step& step, const ConstVector& pressure,
                           const Vector& update) {
  const auto dirichlet = view(step.dirichlet_pressure);
  const auto p = view(pressure);
  const auto dp = view(update);
  device::parallel_for(
      "flow::set_dirichlet_updates", range(space, update.size()), KOKKOS_LAMBDA(int i) {
        if (!std::isnan(dirichlet(i))) dp(i) = dirichlet(i) - p(i);
      });
}

double drop_rounding(const LinearSystem& system, double level) {
  const auto R = view(system.residual);
  const auto rhs = view(system.rhs);
  const CsrView J(system.jacobian);
  const double noise = rounding_of(level);
  double local = 0;
  device::parallel_reduce(
      "flow::drop_rounding", range(system.jacobian.space, R.size()),
      KOKKOS_LAMBDA(int i, double& largest) {
        const double diagonal = std::fabs(J.values(J.find(i, i)));
        if (std::fabs(R(i)) <= noise * diagonal) R(i) = 0;
        const double imbalance = std::fabs(rhs(i));
        if (imbalance > noise * diagonal) largest = at_least(imbalance / diagonal, largest);
      },
      Kokkos::Max<double>(local));
  return global_max(system.jacobian.comm(), std::max(local, 0.0));
}

std::optional<int> first_unphysical_cell(const Model& model, const ConstVector& pressure) {
  const kernels::ModelView<> cells(model, pressure);
  const int first = first_where(
      "flow::first_unphysical_cell", model.space(), model.cells(), KOKKOS_LAMBDA(int i) {
        const Material& material = cells.material(i);
        return !is_physical(material.fluid, cells.p(i)) ||
               pore_space(material.pores, cells.pore_volume(i), cells.p(i)).value < 0;
      });
  return first < model.cells() ? std::optional(first) : std::nullopt;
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
    device::parallel_reduce(
        "flow::normalizer", range(system.jacobian.space, R.size()),
        KOKKOS_LAMBDA(int i, double& total) { total += at_least(old_mass(i), floor); }, local);
    const double total = global_sum(comm, local);
    return norm(system.jacobian.space, comm, system.residual) /
           (total > 0 ? std::sqrt(total) : infinity);
  }
  device::parallel_reduce(
      "flow::residual_norm", range(system.jacobian.space, R.size()),
      KOKKOS_LAMBDA(int i, double& largest) {
        // A NaN would lose every comparison, and pass for convergence.
        const double scale = at_least(old_mass(i), floor);
        const double scaled = std::fabs(R(i)) / (scale > 0 ? scale : infinity);
        largest = std::isnan(scaled) ? infinity : at_least(largest, scaled);
      },
      Kokkos::Max<double>(local));
  return global_max(comm, std::max(local, 0.0));
}

void compute_mass(const Model& model, const ConstVector& pressure, const Vector& mass) {
  const kernels::ModelView<> cells(model, pressure);
  const auto m = view(mass);
  device::parallel_for(
      "flow::mass", range(model.space(), model.cells()), KOKKOS_LAMBDA(int i) {
        m(i) = fluid_mass(cells.material(i), cells.pore_volume(i), cells.p(i));
      });
}

void compute_passed_on(const Model& model, const Step& step, const ConstVector& pressure,
                       const Vector& passed_on) {
  if (model.rock) connect_cells(model, *model.rock, pressure);
  const kernels::ModelView<> cells(model, pressure);
  const auto dirichlet = view(step.dirichlet_pressure);
  const auto outflow = view(passed_on);
  device::parallel_for(
      "flow::passed_on", range(model.space(), model.cells()), KOKKOS_LAMBDA(int i) {
        if (std::isnan(dirichlet(i))) return;
        double sum = 0;  // The diagonal's transmissibility is 0, and adds nothing.
        for (int k = cells.T.begin(i); k < cells.T.end(i); ++k)
          sum += two_point_flux(cells.T.values(k), cells.state(i), cells.state(cells.T.columns(k)))
                     .value;
        outflow(i) = sum;
      });
}

void add_held_inflow(const Model& model, const Step& step, const ConstVector& pressure,
                     const Vector& held, const Vector& inflow) {
  const kernels::ModelView<> cells(model, pressure);
  const double dt = step.dt;
  const auto old_p = view(step.old_pressure);
  const auto dirichlet = view(step.dirichlet_pressure);
  const auto rate = view(held);
  const auto entered = view(inflow);
  device::parallel_for(
      "flow::held_inflow", range(model.space(), model.cells()), KOKKOS_LAMBDA(int i) {
        if (std::isnan(dirichlet(i))) return;
        const double needed = cells.mass_gain(i, old_p(i)).value + dt * rate(i);
        rate(i) = (needed - entered(i)) / dt;
        entered(i) = needed;
      });
}

}  // namespace flow3d
