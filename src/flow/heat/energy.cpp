#include "flow/heat/energy.hpp"

#include "flow/model_view.hpp"

namespace flow3d {
namespace kernels {

/// A flux F in kg/s and a conductance K in W/K, with their derivatives by one temperature.
struct Transport {
  double F, K;
};

/// (c max(-F, 0) + K) dT: the W that a cell loses to what is dT colder.
struct Loss {
  KOKKOS_FUNCTION Loss(double c, Transport by, double difference)
      : dT(difference),
        coefficient(by.K - (by.F < 0 ? c * by.F : 0)),
        by_F(by.F < 0 ? -c * dT : 0) {}

  /// Its derivative through F and K.
  KOKKOS_FUNCTION double through(Transport slopes) const { return by_F * slopes.F + dT * slopes.K; }

  double dT, coefficient, by_F;
};

/// One cell's own entries of the three blocks, and its residual.
struct OwnTerms {
  double R = 0, by_T = 0, transport = 0, by_p = 0, mass_by_T = 0;

  KOKKOS_FUNCTION void add(double dt, const Loss& loss, double F_by_p, Transport slopes) {
    R += dt * loss.coefficient * loss.dT;
    by_T += dt * (loss.coefficient + loss.through(slopes));
    transport += dt * loss.coefficient;
    by_p += dt * loss.by_F * F_by_p;
    mass_by_T += dt * slopes.F;
  }
};

/// dF/dT through one side's fluid. Warmth lightens it, and thins it if it has a share in lambda.
KOKKOS_INLINE_FUNCTION double flux_by_temperature(const Flux& F, const ThermalFactors& fluid,
                                                  double rho, double dG, double share) {
  return 0.5 * F.conductance * fluid.expansion * rho * dG + share * F.value * fluid.thinning;
}

struct EnergyView {
  explicit EnergyView(const EnergyAssembly& a)
      : cells(a.model, a.pressure),
        h(a.thermal.enthalpy),
        dt(a.step.dt),
        laws(view(a.thermal.laws)),
        T(view(a.T.trial)),
        initial(view(a.thermal.initial)),
        by_T(view(a.system.energy.jacobian.values)),
        transport(view(a.system.energy.symmetric.value().values)),
        by_p(view(a.system.energy_by_pressure.values)),
        mass_by_T(view(a.system.mass_by_temperature.values)),
        rhs(view(a.system.energy.rhs)),
        residual(view(a.system.energy.residual)) {}

  KOKKOS_FUNCTION void set(int k, const OwnTerms& terms) const {
    by_T(k) = terms.by_T;
    transport(k) = terms.transport;
    by_p(k) = terms.by_p;
    mass_by_T(k) = terms.mass_by_T;
  }

  KOKKOS_FUNCTION void add(int i, const OwnTerms& terms) const {
    const int k = cells.T.find(i, i);
    by_T(k) += terms.by_T;
    transport(k) += terms.transport;
    by_p(k) += terms.by_p;
    mass_by_T(k) += terms.mass_by_T;
    residual(i) += terms.R;
    rhs(i) -= terms.R;
  }

  ModelView<> cells;
  Enthalpy h;
  double dt;
  View<const RegionLaws> laws;
  View<const double> T, initial;
  View<double> by_T, transport, by_p, mass_by_T, rhs, residual;
};

/// One thread fills one row of each block.
struct EnergyRow : EnergyView {
  explicit EnergyRow(const EnergyAssembly& a)
      : EnergyView(a),
        storage(a.thermal.storage),
        old_T(view(a.T.old)),
        old_mass(view(a.step.old_mass)),
        solid_volume(view(a.thermal.conduction.pore_volume)),
        K(view(a.thermal.conduction.pattern.matrix.values)),
        K_slopes(view(a.thermal.conduction.slopes)),
        T_slopes(view(a.model.slopes)) {}

  KOKKOS_FUNCTION OwnTerms stored(int i) const {
    const RockEnergy& rock = laws(cells.material_of(i)).rock;
    const double of_fluid = old_mass(i) * h.capacity;
    const double mean =
        storage * (of_fluid + solid_volume(i) * rock_capacity(rock, T(i), old_T(i)));
    const double now = storage * (of_fluid + solid_volume(i) * rock_capacity(rock, T(i), T(i)));
    const double mass = fluid_mass(cells.material(i), cells.pore_volume(i), cells.p(i));
    return {mean * (T(i) - old_T(i)), now, std::fabs(now), 0, -cells.thermal(i).expansion * mass};
  }

  KOKKOS_FUNCTION void add_face(int i, const FluidState& own, int k, OwnTerms& sum) const {
    const int j = cells.T.columns(k);
    const FluidState other = cells.state(j);
    const Flux F = two_point_flux(cells.T.values(k), own, other);
    const Slopes dK = K_slopes.size() > 0 ? K_slopes(k) : Slopes{0, 0};
    const Slopes dT = T_slopes.size() > 0 ? T_slopes(k) : Slopes{0, 0};
    const double of_i = F.weight * own.mobility.value;
    const double share = of_i / (of_i + (1 - F.weight) * other.mobility.value);
    const double dG = own.G - other.G;
    const Transport by_Ti{flux_by_temperature(F, cells.thermal(i), own.density.value, dG, share),
                          dK.by_pi};
    const Transport by_Tj{
        flux_by_temperature(F, cells.thermal(j), other.density.value, dG, 1 - share), dK.by_pj};

    const Loss loss(h.capacity, {F.value, K(k)}, T(i) - T(j));
    sum.add(dt, loss, F.by_pi + F.by_T * dT.by_pi, by_Ti);
    set(k, {0, dt * (loss.through(by_Tj) - loss.coefficient), -dt * loss.coefficient,
            dt * loss.by_F * (F.by_pj + F.by_T * dT.by_pj), dt * by_Tj.F});
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    if (i >= residual.extent_int(0)) {
      for (int k = cells.T.begin(i); k < cells.T.end(i); ++k) set(k, {});
      rhs(i) = 0;
      return;
    }
    const FluidState own = cells.state(i);
    OwnTerms sum = stored(i);
    int own_entry = 0;
    for (int k = cells.T.begin(i); k < cells.T.end(i); ++k) {
      if (cells.T.columns(k) == i) {
        own_entry = k;
      } else {
        add_face(i, own, k, sum);
      }
    }
    set(own_entry, sum);
    residual(i) = sum.R;
    rhs(i) = -sum.R;
  }

  double storage;
  View<const double> old_T, old_mass, solid_volume, K;
  View<const Slopes> K_slopes, T_slopes;  ///< Empty where they are 0.
};

/// One thread takes all the boundary faces of one cell.
struct EnergyFaces : EnergyView {
  EnergyFaces(const EnergyAssembly& a, const BoundaryFaces& faces, const Vector& by_flow,
              const Vector& by_conduction)
      : EnergyView(a),
        conductors(view(a.thermal.conduction.materials)),
        all(view(faces.all)),
        cell(view(faces.cells)),
        offsets(view(faces.offsets)),
        by_cell(view(faces.by_cell)),
        given(view(faces.temperature)),
        fluxes(view(faces.fluxes)),
        advected(view(by_flow)),
        conducted(view(by_conduction)) {}

  /// From the cell's centre to the face, in W/K.
  KOKKOS_FUNCTION Dual conductance(int i, const BoundaryFace& face) const {
    const int region = cells.material_of(i);
    const Permeability Lambda =
        permeability(conductors(region), laws(region).conductivity, 0, T(i));
    return Dual{face.multiplier, 0} *
           half_transmissibility(face.face, face.centre, along(Lambda, face.grid_axis));
  }

  KOKKOS_FUNCTION void operator()(int c) const {
    const int i = cell(c);
    const FluidState own = cells.state(i);
    const ThermalFactors& fluid = cells.thermal(i);
    OwnTerms sum;
    for (int m = offsets(c); m < offsets(c + 1); ++m) {
      const int k = by_cell(m);
      const Flux& F = fluxes(k);
      const bool is_aquifer = all(k).aquifer_density > 0;
      const bool is_given = !std::isnan(given(k));
      const double outside = is_given ? given(k) : initial(i);
      const double leaves = F.value > 0 ? 1 : 0;
      const double F_by_T =
          is_aquifer ? -leaves * fluid.expansion * F.value
                     : flux_by_temperature(F, fluid, own.density.value, own.G - all(k).G, leaves);
      const Dual K = is_given && !is_aquifer ? conductance(i, all(k)) : Dual{0, 0};
      sum.add(dt, Loss(h.capacity, {F.value, K.value}, T(i) - outside), F.by_pi, {F_by_T, K.slope});
      advected(k) = 0 - F.value * enthalpy(h, F.value > 0 ? T(i) : outside);
      conducted(k) = K.value * (outside - T(i));
    }
    add(i, sum);
  }

  View<const Material> conductors;
  View<const BoundaryFace> all;
  View<const int> cell, offsets, by_cell;
  View<const double> given;
  View<const Flux> fluxes;
  View<double> advected, conducted;
};

}  // namespace kernels

void set_factors(const Model& model, const ThermalModel& thermal, const Temperatures& T) {
  const auto laws = view(thermal.laws);
  const auto region = view(model.material);
  const auto trial = view(T.trial);
  const auto old = view(T.old);
  const auto factors = view(model.thermal);
  device::parallel_for(
      "heat::factors", range(model.space(), factors.size()), KOKKOS_LAMBDA(int i) {
        factors(i) = thermal_factors(laws(region(i)).fluid, trial(i), old(i));
      });
}

void set_factors(const Model& model, const ThermalModel& thermal, const BoundaryFaces& faces) {
  const auto laws = view(thermal.laws);
  const auto region = view(model.material);
  const auto initial = view(thermal.initial);
  const auto cell = view(faces.cells);
  const auto offsets = view(faces.offsets);
  const auto by_cell = view(faces.by_cell);
  const auto given = view(faces.temperature);
  const auto factors = view(faces.thermal);
  device::parallel_for(
      "heat::face_factors", range(model.space(), cell.size()), KOKKOS_LAMBDA(int c) {
        for (int m = offsets(c); m < offsets(c + 1); ++m) {
          const int k = by_cell(m);
          const double T = std::isnan(given(k)) ? initial(cell(c)) : given(k);
          factors(k) = thermal_factors(laws(region(cell(c))).fluid, T, T);
        }
      });
}

void assemble_cells(const EnergyAssembly& assembly) {
  const Model& conduction = assembly.thermal.conduction;
  if (conduction.rock) connect_cells(conduction, *conduction.rock, assembly.T.trial);
  device::parallel_for("heat::assemble", range(assembly.model.space(), assembly.model.rows()),
                       kernels::EnergyRow(assembly));
}

void add_faces(const EnergyAssembly& assembly, const BoundaryFaces& faces, const Vector& advected,
               const Vector& conducted) {
  device::parallel_for("heat::faces", range(assembly.model.space(), faces.cells.size()),
                       kernels::EnergyFaces(assembly, faces, advected, conducted));
}

double add_source(const EnergyAssembly& assembly, const ConditionValues& withdrawal,
                  std::optional<double> temperature) {
  const kernels::EnergyView energy(assembly);
  const auto places = view(withdrawal.places());
  const auto weights = view(withdrawal.weights());
  const double factor = withdrawal.factor();
  const double given = temperature.value_or(NAN);
  double power = 0;
  device::parallel_reduce(
      "heat::source", range(assembly.model.space(), factor != 0 ? places.size() : 0),
      KOKKOS_LAMBDA(int k, double& sum) {
        const int i = places(k);
        const double q = factor * weights(k);
        const double outside = std::isnan(given) ? energy.initial(i) : given;
        kernels::OwnTerms terms;
        terms.add(energy.dt, kernels::Loss(energy.h.capacity, {q, 0}, energy.T(i) - outside), 0,
                  {0, 0});
        energy.add(i, terms);
        sum -= q * enthalpy(energy.h, q > 0 ? energy.T(i) : outside);
      },
      power);
  return power;
}

void compute_energy(const Model& model, const ThermalModel& thermal, const ConstVector& mass,
                    const ConstVector& temperature, const Vector& energy, const Vector& scale) {
  const Enthalpy h = thermal.enthalpy;
  const auto laws = view(thermal.laws);
  const auto region = view(model.material);
  const auto V_s = view(thermal.conduction.pore_volume);
  const auto m = view(mass);
  const auto T = view(temperature);
  const auto E = view(energy);
  const auto s = view(scale);
  device::parallel_for(
      "heat::energy", range(model.space(), model.cells()), KOKKOS_LAMBDA(int i) {
        const RockEnergy& rock = laws(region(i)).rock;
        E(i) = m(i) * enthalpy(h, T(i)) + V_s(i) * rock_energy(rock, T(i));
        s(i) = at_least(std::fabs(E(i)), m(i) * h.capacity + V_s(i) * rock.capacity);
      });
}

void widen(const Space& space, const ConstVector& values, const ConstVector& mask,
           Extremes& range) {
  const auto x = view(values);
  const auto counts = view(mask);
  Kokkos::MinMax<double>::value_type found;
  device::parallel_reduce(
      "heat::range", flow3d::range(space, mask.size()),
      KOKKOS_LAMBDA(int i, Kokkos::MinMax<double>::value_type& ends) {
        if (std::isnan(counts(i))) return;
        ends.min_val = -at_least(-ends.min_val, -x(i));
        ends.max_val = at_least(ends.max_val, x(i));
      },
      Kokkos::MinMax<double>(found));
  range = {std::min(range.min, found.min_val), std::max(range.max, found.max_val)};
}

}  // namespace flow3d
