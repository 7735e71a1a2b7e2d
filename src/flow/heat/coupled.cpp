#include "flow/heat/coupled.hpp"

#include <limits>

#include "core/error.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d {
namespace kernels {

/// One thread takes the two equations of a node.
struct CoupleRows {
  CoupleRows(const EnergyAssembly& a, const LinearSystem& mass, Levels levels,
             const LinearSystem& coupled, const Vector& power)
      : mass_by_p(mass.jacobian),
        mass_by_T(view(a.system.mass_by_temperature.values)),
        by_p(view(a.system.energy_by_pressure.values)),
        by_T(view(a.system.energy.jacobian.values)),
        transport(view(a.system.energy.symmetric.value().values)),
        p(view(a.pressure)),
        given_p(view(a.step.dirichlet_pressure)),
        given_T(view(a.T.given)),
        mass_rhs(view(mass.rhs)),
        energy_rhs(view(a.system.energy.rhs)),
        mass_residual(view(mass.residual)),
        energy_residual(view(a.system.energy.residual)),
        rhs(view(coupled.rhs)),
        held(view(power)),
        dt(a.step.dt),
        p_noise(rounding_of(levels.pressure)),
        T_noise(rounding_of(levels.temperature) * pascals_per_kelvin) {}

  /// For entry k of row i. What a given pressure's update adds to the energy equation goes to
  /// `known`.
  KOKKOS_FUNCTION void scale_entry(int i, int k, double& known) const {
    constexpr double both = 1 / (joules_per_kg * pascals_per_kelvin);
    const int j = mass_by_p.columns(k);
    const bool has_mass = std::isnan(given_p(i));
    const bool has_energy = std::isnan(given_T(i));
    const bool p_is_free = std::isnan(given_p(j));
    const bool T_is_free = std::isnan(given_T(j));
    if (!p_is_free) known += by_p(k) * (given_p(j) - p(j));
    const double pT = has_mass && T_is_free ? mass_by_T(k) * (1 / pascals_per_kelvin) : 0;
    const double Tp = has_energy && p_is_free ? by_p(k) * (1 / joules_per_kg) : 0;
    const double TT = has_energy && T_is_free ? by_T(k) * both : 0;
    const double plain = (has_energy && T_is_free) || j == i ? transport(k) * both : 0;
    mass_by_T(k) = pT;
    by_p(k) = Tp;
    by_T(k) = j == i && TT == 0 ? nonzero_diagonal(plain) : TT;
    transport(k) = j == i ? nonzero_diagonal(plain) : plain;
  }

  KOKKOS_FUNCTION void operator()(int i, double& largest) const {
    double known = 0;
    for (int k = mass_by_p.begin(i); k < mass_by_p.end(i); ++k) scale_entry(i, k, known);
    const int own = mass_by_p.find(i, i);
    const double pp = std::fabs(mass_by_p.values(own));
    const bool has_energy = std::isnan(given_T(i));
    const double of_mass = rhs(2 * i) = mass_rhs(i);
    const double of_energy = rhs(2 * i + 1) =
        has_energy ? (energy_rhs(i) - known) * (1 / joules_per_kg) : 0;

    const double mass_noise = p_noise * pp + T_noise * std::fabs(mass_by_T(own));
    const double energy_noise = p_noise * std::fabs(by_p(own)) + T_noise * transport(own);
    if (std::fabs(of_energy) > energy_noise)
      largest = at_least(std::fabs(of_energy / transport(own)), largest);
    if (i >= held.extent_int(0)) return;
    if (std::fabs(of_mass) > mass_noise) largest = at_least(std::fabs(of_mass / pp), largest);
    held(i) = energy_residual(i) / dt;
    if (std::fabs(mass_residual(i)) <= mass_noise) mass_residual(i) = 0;
    if (!has_energy || std::fabs(energy_residual(i)) <= energy_noise * joules_per_kg)
      energy_residual(i) = 0;
  }

  CsrView mass_by_p;
  View<double> mass_by_T, by_p, by_T, transport;
  View<const double> p, given_p, given_T, mass_rhs, energy_rhs;
  View<double> mass_residual, energy_residual, rhs, held;
  double dt, p_noise, T_noise;
};

/// On a GPU, several threads share a node, so that neighbouring threads write neighbouring entries.
void interleave(const LinearSystem& mass, const EnergySystem& heat, const Matrix& coupled) {
  constexpr int lanes = config::has_gpu ? 4 : 1;
  const CsrView pp(mass.jacobian);
  const auto pT = view(heat.mass_by_temperature.values);
  const auto Tp = view(heat.energy_by_pressure.values);
  const auto TT = view(heat.energy.jacobian.values);
  const auto values = view(coupled.values);
  device::parallel_for(
      "heat::interleave", range(coupled.space, lanes * pp.rows), KOKKOS_LAMBDA(int thread) {
        const int begin = pp.begin(thread / lanes);
        const int end = pp.end(thread / lanes);
        for (int k = begin + thread % lanes; k < end; k += lanes) {
          values(2 * (begin + k)) = pp.values(k);
          values(2 * (begin + k) + 1) = pT(k);
          values(2 * (end + k)) = Tp(k);
          values(2 * (end + k) + 1) = TT(k);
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
  device::parallel_reduce("heat::couple", range(model.space(), model.rows()),
                          kernels::CoupleRows(assembly, mass, levels, coupled, held),
                          Kokkos::Max<double>(local));
  kernels::interleave(mass, assembly.system, coupled.jacobian);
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
