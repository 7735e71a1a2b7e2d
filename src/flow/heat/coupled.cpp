#include "flow/heat/coupled.hpp"

#include <limits>

#include "core/error.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d {
namespace kernels {

/// The three blocks that heat adds to the Jacobian, and the heat's transport alone.
struct HeatBlocks {
  HeatBlocks(const EnergyAssembly& a, const LinearSystem& mass)
      : mass_by_p(mass.jacobian),
        mass_by_T(view(a.system.mass_by_temperature.values)),
        by_p(view(a.system.energy_by_pressure.values)),
        by_T(view(a.system.energy.jacobian.values)),
        transport(view(a.system.energy.symmetric.value().values)),
        given_p(view(a.step.dirichlet_pressure)),
        given_T(view(a.T.given)) {}

  struct Entry {
    double pT, Tp, TT, transport;
  };

  /// Entry k of row i in the coupled system's units, without the given pressures and temperatures.
  KOKKOS_FUNCTION Entry scaled(int i, int k) const {
    constexpr double both = 1 / (joules_per_kg * pascals_per_kelvin);
    const int j = mass_by_p.columns(k);
    const bool has_mass = std::isnan(given_p(i));
    const bool has_energy = std::isnan(given_T(i));
    const bool p_is_free = std::isnan(given_p(j));
    const bool T_is_free = std::isnan(given_T(j));
    const double pT = has_mass && T_is_free ? mass_by_T(k) * (1 / pascals_per_kelvin) : 0;
    const double Tp = has_energy && p_is_free ? by_p(k) * (1 / joules_per_kg) : 0;
    const double TT = has_energy && T_is_free ? by_T(k) * both : 0;
    const double plain = (has_energy && T_is_free) || j == i ? transport(k) * both : 0;
    if (j != i) return {pT, Tp, TT, plain};
    return {pT, Tp, TT == 0 ? nonzero_diagonal(plain) : TT, nonzero_diagonal(plain)};
  }

  CsrView mass_by_p;
  View<double> mass_by_T, by_p, by_T, transport;
  View<const double> given_p, given_T;
};

/// One thread takes the two right-hand sides of a node, before the blocks are scaled.
struct CoupleRows : HeatBlocks {
  CoupleRows(const EnergyAssembly& a, const LinearSystem& mass, Levels levels,
             const LinearSystem& coupled, const Vector& power)
      : HeatBlocks(a, mass),
        p(view(a.pressure)),
        mass_rhs(view(mass.rhs)),
        energy_rhs(view(a.system.energy.rhs)),
        mass_residual(view(mass.residual)),
        energy_residual(view(a.system.energy.residual)),
        rhs(view(coupled.rhs)),
        held(view(power)),
        dt(a.step.dt),
        p_noise(rounding_of(levels.pressure)),
        T_noise(rounding_of(levels.temperature) * pascals_per_kelvin) {}

  /// What the updates of the given pressures add to the energy equation.
  KOKKOS_FUNCTION double known_terms(int i) const {
    double known = 0;
    for (int k = mass_by_p.begin(i); k < mass_by_p.end(i); ++k) {
      const int j = mass_by_p.columns(k);
      if (!std::isnan(given_p(j))) known += by_p(k) * (given_p(j) - p(j));
    }
    return known;
  }

  KOKKOS_FUNCTION void operator()(int i, double& largest) const {
    const int diagonal = mass_by_p.find(i, i);
    const Entry own = scaled(i, diagonal);
    const double pp = std::fabs(mass_by_p.values(diagonal));
    const bool has_energy = std::isnan(given_T(i));
    const double of_mass = rhs(2 * i) = mass_rhs(i);
    const double of_energy = rhs(2 * i + 1) =
        has_energy ? (energy_rhs(i) - known_terms(i)) * (1 / joules_per_kg) : 0;

    const double mass_noise = p_noise * pp + T_noise * std::fabs(own.pT);
    const double energy_noise = p_noise * std::fabs(own.Tp) + T_noise * own.transport;
    if (std::fabs(of_energy) > energy_noise)
      largest = at_least(std::fabs(of_energy / own.transport), largest);
    if (i >= held.extent_int(0)) return;
    if (std::fabs(of_mass) > mass_noise) largest = at_least(std::fabs(of_mass / pp), largest);
    held(i) = energy_residual(i) / dt;
    if (std::fabs(mass_residual(i)) <= mass_noise) mass_residual(i) = 0;
    if (!has_energy || std::fabs(energy_residual(i)) <= energy_noise * joules_per_kg)
      energy_residual(i) = 0;
  }

  View<const double> p, mass_rhs, energy_rhs;
  View<double> mass_residual, energy_residual, rhs, held;
  double dt, p_noise, T_noise;
};

/// On a GPU, several threads share a node, so that neighbouring threads write neighbouring entries.
void scale_and_interleave(const HeatBlocks& J, const Matrix& coupled) {
  constexpr int lanes = config::has_gpu ? 8 : 1;
  const auto values = view(coupled.values);
  device::parallel_for(
      "heat::interleave", range(coupled.space, lanes * J.mass_by_p.rows),
      KOKKOS_LAMBDA(int thread) {
        const int i = thread / lanes;
        const int begin = J.mass_by_p.begin(i);
        const int end = J.mass_by_p.end(i);
        for (int k = begin + thread % lanes; k < end; k += lanes) {
          const HeatBlocks::Entry entry = J.scaled(i, k);
          values(2 * (begin + k)) = J.mass_by_p.values(k);
          values(2 * (begin + k) + 1) = J.mass_by_T(k) = entry.pT;
          values(2 * (end + k)) = J.by_p(k) = entry.Tp;
          values(2 * (end + k) + 1) = J.by_T(k) = entry.TT;
          J.transport(k) = entry.transport;
        }
      });
}

}  // namespace kernels

Matrix make_coupled_matrix(const Matrix& pattern) {
  const std::size_t entries = 4 * pattern.values.size();
  collectively(pattern.comm(), [&] {
    if (entries <= std::numeric_limits<int>::max()) return;
    throw bad_input(
        "with heat, this mesh overflows a rank's 32-bit count of matrix entries; use more ranks");
  });
  const Distribution rows = distribute(pattern.comm(), 2 * pattern.rows.owned());
  std::vector<GlobalIndex> ghosts;
  for (const GlobalIndex node : pattern.halo->ghosts())
    ghosts.insert(ghosts.end(), {2 * node, 2 * node + 1});
  Matrix coupled{rows,
                 std::make_shared<const Halo>(rows, ghosts),
                 Array<int>("heat::offsets", rows.owned() + 1),
                 Array<int>("heat::columns", entries),
                 filled(pattern.space, "heat::jacobian", entries, 0),
                 pattern.space};

  const CsrView A(pattern);
  const auto offsets = view(coupled.offsets);
  const auto columns = view(coupled.columns);
  device::parallel_for(
      "heat::pattern", range(pattern.space, A.rows + 1), KOKKOS_LAMBDA(int i) {
        const int first = A.begin(i);
        offsets(2 * i) = 4 * first;
        if (i == A.rows) return;
        const int length = A.end(i) - first;
        offsets(2 * i + 1) = 4 * first + 2 * length;
        for (int m = 0; m < 4 * length; ++m)
          columns(4 * first + m) = 2 * A.columns(first + m / 2 % length) + m % 2;
      });
  return coupled;
}

double couple(const EnergyAssembly& assembly, const LinearSystem& mass, Levels levels,
              const LinearSystem& coupled, const Vector& held) {
  const Model& model = assembly.model;
  double local = 0;
  const kernels::CoupleRows rows(assembly, mass, levels, coupled, held);
  device::parallel_reduce("heat::couple", range(model.space(), model.rows()), rows,
                          Kokkos::Max<double>(local));
  kernels::scale_and_interleave(rows, coupled.jacobian);
  return global_max(model.comm(), std::max(local, 0.0));
}

void split(const Space& space, const ConstVector& solution, const Temperatures& T, const Vector& dp,
           const Vector& dT) {
  const auto x = view(solution);
  const auto given = view(T.given);
  const auto of_p = view(dp);
  const auto of_T = view(dT);
  device::parallel_for(
      "heat::split", range(space, dp.size()), KOKKOS_LAMBDA(int i) {
        of_p(i) = x(2 * i);
        of_T(i) = std::isnan(given(i)) ? x(2 * i + 1) * (1 / pascals_per_kelvin) : 0;
      });
}

void confine(const Space& space, const ConstVector& temperature, Extremes allowed,
             const Vector& update) {
  const auto T = view(temperature);
  const auto dT = view(update);
  const double low = allowed.min;
  const double high = allowed.max;
  device::parallel_for(
      "heat::confine", range(space, update.size()), KOKKOS_LAMBDA(int i) {
        if (dT(i) > 0 && T(i) + dT(i) > high) dT(i) = at_least(high - T(i), 0.0);
        if (dT(i) < 0 && T(i) + dT(i) < low) dT(i) = -at_least(T(i) - low, 0.0);
      });
}

}  // namespace flow3d
