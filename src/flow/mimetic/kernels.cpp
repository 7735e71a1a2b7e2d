// The kernels of the mimetic method. One thread takes one element.

#include "flow/mimetic/mimetic.hpp"
#include "flow/model_view.hpp"

namespace flow3d {

using mimetic::CellMatrix;

/// The elements, as a kernel reads them.
struct Mimetic::Kernels {
  Kernels(const Mimetic& all, const ConstVector& pressure)
      : cells(all.model(), pressure),

        offsets(view(all.offsets_)),
        starts(view(all.sum_.starts)),
        unknowns(view(all.unknowns_)),
        slots(view(all.slots_)),
        sides(view(all.sides_)),
        given(view(all.given_)),
        pi(view(all.trial_)),
        inner_products(view(all.inner_products_)) {}

  KOKKOS_FUNCTION CellMatrix table_in(const View<double>& tables, int i) const {
    return {tables.data() + starts(i), offsets(i + 1) - offsets(i)};
  }

  KOKKOS_FUNCTION int faces_of(int i) const {
    int end = offsets(i + 1);
    while (end > offsets(i) && slots(end - 1).well_entry >= 0) --end;
    return end - offsets(i);
  }

  KOKKOS_FUNCTION bool is_given(int slot) const { return !std::isnan(given(slot)); }

  /// F = lambda q. Each has its derivative by the pressure of its own cell.
  struct Outflow {
    Dual lambda, q;
    bool is_upstream;
  };

  KOKKOS_FUNCTION Outflow outflow(int i, const FluidState& own, int f, int faces) const {
    const CellMatrix W = table_in(inner_products, i);
    Dual q{0, 0};
    for (int g = 0; g < faces; ++g) {
      const int slot = offsets(i) + g;
      const double dG = sides(slot).head;
      const double on_face = is_given(slot) ? given(slot) : pi(unknowns(slot));
      q.value += W(f, g) * (own.p - on_face + own.density.value * dG);
      q.slope += W(f, g) * (1 + own.density.slope * dG);
    }
    const int j = slots(offsets(i) + f).neighbour;
    const bool is_upstream = q.value >= 0 || j < 0;
    return {is_upstream ? own.mobility : cells.state(j).mobility, q, is_upstream};
  }

  /// Of the fluxes of a cell, times dt.
  struct Totals {
    double outflow = 0, by_pressure = 0;
    double magnitude = 0;  ///< The sum of all |dF_f / dpi_g|, which sets the rounding errors.
  };

  /// Fills a cell's table with -dt dF_f / dpi_g and dt F_f.
  ///
  /// An upstream mobility would couple two cells. Its derivative is therefore taken by the pressure
  /// of the face between them, whose update differs little from that of the upstream cell. It
  /// cancels in that face's equation, and so goes to `by_face`, for the cell's alone.
  KOKKOS_FUNCTION Totals linearise(int i, double dt, const CellMatrix& E,
                                   const View<double>& by_pressure,
                                   const View<double>& by_face) const {
    const FluidState own = cells.state(i);
    const CellMatrix W = table_in(inner_products, i);
    const int first = offsets(i);
    const int faces = faces_of(i);
    Totals totals;
    for (int k = 0; k < E.n * (E.n + 1); ++k) E.values[k] = 0;
    for (int f = 0; f < faces; ++f) {
      const Outflow F = outflow(i, own, f, faces);
      for (int g = 0; g < faces; ++g) {
        E(f, g) = is_given(first + g) ? 0 : dt * F.lambda.value * W(f, g);
        totals.magnitude += dt * F.lambda.value * std::fabs(W(f, g));
      }
      const bool is_shared = slots(first + f).neighbour >= 0 && !is_given(first + f);
      const double by_mobility = F.lambda.slope * F.q.value;
      const double slope =
          F.lambda.value * F.q.slope + (is_given(first + f) && F.is_upstream ? by_mobility : 0);
      by_face(first + f) = is_shared ? dt * by_mobility : 0;
      totals.by_pressure += by_pressure(first + f) = dt * slope;
      totals.outflow += E(f, E.n) = dt * F.lambda.value * F.q.value;
    }
    return totals;
  }

  kernels::ModelView<> cells;

  View<const int> offsets, starts, unknowns;
  View<const mimetic::Slot> slots;
  View<const mimetic::Side> sides;
  View<const double> given, pi;
  View<double> inner_products;
};

void Mimetic::set_inner_products(const ConstVector& pressure) const {
  const Kernels all(*this, pressure);
  const auto rocks = view(rock_);
  const mimetic::Scheme scheme = scheme_;
  device::parallel_for(
      "mimetic::inner_products", range(model().space(), model().cells()), KOKKOS_LAMBDA(int i) {
        const Rock& rock = rocks(i);
        const Vec3 k =
            permeability(all.cells.material(i), rock.k0, rock.porosity, all.cells.p(i)).value;
        mimetic::set_inner_product(scheme, all.sides.data() + all.offsets(i), all.faces_of(i),
                                   full_tensor(k, rock.correlations, rock.axes), rock.volume,
                                   all.table_in(all.inner_products, i));
      });
}

void Mimetic::guess_faces(const ConstVector& pressure) const {
  const Kernels all(*this, pressure);
  const auto pi = view(trial_);
  device::parallel_for(
      "mimetic::guess_faces", range(model().space(), model().cells()), KOKKOS_LAMBDA(int i) {
        const FluidState own = all.cells.state(i);
        for (int k = all.offsets(i); k < all.offsets(i + 1); ++k) {
          if (all.slots(k).owns_face)
            pi(all.unknowns(k)) = own.p + own.density.value * all.sides(k).head;
        }
      });
  halo_->exchange(model().space(), trial_);
}

void Mimetic::assemble(const Step& step, const ConstVector& pressure) {
  const LinearSystem& system = mass();
  if (model().rock) {
    connect_cells(model(), *model().rock, pressure);
    set_inner_products(pressure);
  }
  clear_well_rows(model(), system);
  const Kernels all(*this, pressure);
  const double dt = step.dt;
  const auto old_p = view(step.old_pressure);
  const auto dirichlet = view(step.dirichlet_pressure);
  const auto withdrawal = view(step.withdrawal);
  const CsrView J(system.jacobian);
  const auto rhs = view(system.rhs);
  const auto R = view(system.residual);
  const auto assembled = view(assembled_diagonal_);
  device::parallel_for(
      "mimetic::assemble", range(model().space(), model().cells()), KOKKOS_LAMBDA(int i) {
        const double lambda = all.cells.state(i).mobility.value;
        const Dual gain = all.cells.mass_gain(i, old_p(i));
        const bool is_free = std::isnan(dirichlet(i));
        double diagonal = gain.slope;
        for (int k = J.begin(i); k < J.end(i); ++k) {
          const int j = J.columns(k);
          const double coupling =
              dt * all.cells.T.values(k) * (lambda + all.cells.state(j).mobility.value) / 2;
          J.values(k) = is_free && std::isnan(dirichlet(j)) ? -coupling : 0;
          diagonal += coupling;
        }
        const CellMatrix W = all.table_in(all.inner_products, i);
        for (int f = 0; f < W.n; ++f)
          diagonal += all.is_given(all.offsets(i) + f) ? dt * lambda * W(f, f) : 0;
        assembled(i) = diagonal;
        J.values(J.find(i, i)) = nonzero_diagonal(diagonal);
        R(i) = is_free ? gain.value + dt * withdrawal(i) : 0;
        rhs(i) = -R(i);
      });
}

// With a_f = dt dF_f/dp and the table E of `linearise`, a cell's equation is
//
//     (storage + sum_f a_f) dp - sum_g (sum_f E_fg) x_g = r,
//
// and it adds -a_f dp + sum_g E_fg x_g = dt F_f to the equation of each face. The same form holds
// for a well, with entries of the Jacobian in place of a_f and of the sum over f.
double Mimetic::eliminate(const Step& step, const ConstVector& pressure, double level) {
  const LinearSystem& system = mass();
  const bool has_wells = !model().pattern.well_rows.empty();
  const Matrix transpose =
      has_wells ? transposed_on_pattern(system.jacobian, arena_).value_or(system.jacobian)
                : system.jacobian;
  const Kernels all(*this, pressure);
  const int cells = model().cells();
  const double dt = step.dt;
  const double noise = rounding_of(level);
  const auto old_p = view(step.old_pressure);
  const auto dirichlet = view(step.dirichlet_pressure);
  const CsrView J(system.jacobian);
  const auto transposed = view(transpose.values);
  const auto rhs = view(system.rhs);
  const auto R = view(system.residual);
  const auto assembled = view(assembled_diagonal_);
  const auto tables = view(sum_.tables);
  const auto a = view(by_pressure_);
  const auto weights = view(weights_);
  const auto base = view(base_);
  double in_cells = 0;
  device::parallel_reduce(
      "mimetic::eliminate", range(model().space(), model().rows()),
      KOKKOS_LAMBDA(int i, double& largest) {
        const CellMatrix E = all.table_in(tables, i);
        const int first = all.offsets(i);
        const double J_ii = J.values(J.find(i, i));
        if (i >= cells) {
          E(0, 0) = J_ii;
          E(0, 1) = rhs(i);
          base(i) = 0;
          weights(first) = 1;
          return;
        }
        const Kernels::Totals fluxes = all.linearise(i, dt, E, a, weights);
        const double storage = all.cells.mass_gain(i, old_p(i)).slope + (J_ii - assembled(i));
        const double d = nonzero_diagonal(storage + fluxes.by_pressure);
        const bool is_free = std::isnan(dirichlet(i));
        base(i) = is_free ? (rhs(i) - fluxes.outflow) / d : dirichlet(i) - all.cells.p(i);

        const double rounding = noise * (std::fabs(storage) + fluxes.magnitude);
        R(i) = std::fabs(is_free ? R(i) + fluxes.outflow : d * base(i));
        if (R(i) <= rounding) R(i) = 0;
        if (is_free && std::fabs(d * base(i)) > rounding)
          largest = std::fmax(largest, std::fabs(base(i)));

        for (int g = 0; g < E.n; ++g) {
          const int entry = all.slots(first + g).well_entry;
          if (entry >= 0) a(first + g) = -transposed(entry);
          double sum = -(entry >= 0 ? J.values(entry) : weights(first + g));
          for (int f = 0; f < E.n; ++f) sum += E(f, g);
          weights(first + g) = is_free ? sum / d : 0;
        }
        for (int f = 0; f < E.n; ++f) {
          const double kept = all.is_given(first + f) ? 0 : 1;
          for (int g = 0; g < E.n; ++g)
            E(f, g) = kept * (E(f, g) - a(first + f) * weights(first + g));
          E(f, E.n) = kept * (E(f, E.n) + a(first + f) * base(i));
        }
      },
      Kokkos::Max<double>(in_cells));
  sum_.sum();

  const CsrView S(sum_.matrix);
  const auto b = view(sum_.rhs);
  double on_faces = 0;
  device::parallel_reduce(
      "mimetic::face_residuals", range(model().space(), model().rows()),
      KOKKOS_LAMBDA(int i, double& largest) {
        for (int slot = all.offsets(i); slot < all.offsets(i + 1); ++slot) {
          if (i < cells && !all.slots(slot).owns_face) continue;
          const int row = all.unknowns(slot);
          double magnitude = 0;
          for (int k = S.begin(row); k < S.end(row); ++k) magnitude += std::fabs(S.values(k));
          double& diagonal = S.values(S.find(row, row));
          diagonal = nonzero_diagonal(diagonal);
          const double imbalance = std::fabs(b(row));
          if (i >= cells || imbalance <= 2 * noise * magnitude) continue;
          if (!(imbalance <= R(i))) R(i) = imbalance;
          largest = std::fmax(largest, imbalance / std::fabs(diagonal));
        }
      },
      Kokkos::Max<double>(on_faces));
  return global_max(model().comm(), std::max({in_cells, on_faces, 0.0}));
}

void Mimetic::substitute_back() {
  halo_->exchange(model().space(), solution_);
  const auto offsets = view(offsets_);
  const auto unknowns = view(unknowns_);
  const auto weights = view(weights_);
  const auto base = view(base_);
  const auto x = view(solution_);
  const auto dp = view(update());
  device::parallel_for(
      "mimetic::substitute_back", range(model().space(), model().rows()), KOKKOS_LAMBDA(int i) {
        for (int k = offsets(i); k < offsets(i + 1); ++k) base(i) += weights(k) * x(unknowns(k));
        dp(i) = base(i);
      });
}

void Mimetic::follow(const Step& /*step*/) {
  const Kernels all(*this, {});
  const auto substituted = view(base_);
  const auto x = view(solution_);
  const auto dp = view(update());
  device::parallel_for(
      "mimetic::follow", range(model().space(), model().cells()), KOKKOS_LAMBDA(int i) {
        for (int k = all.offsets(i); k < all.offsets(i + 1); ++k) {
          if (all.slots(k).owns_face) x(all.unknowns(k)) += dp(i) - substituted(i);
        }
      });
}

void Mimetic::accept(const ConstVector& pressure) const {
  if (model().rock) set_inner_products(pressure);
  copy(model().space(), trial_, accepted_);
  const Kernels all(*this, pressure);
  const auto outflows = view(outflows_);
  device::parallel_for(
      "mimetic::outflows", range(model().space(), model().cells()), KOKKOS_LAMBDA(int i) {
        const int faces = all.faces_of(i);
        for (int f = 0; f < faces; ++f) {
          const Kernels::Outflow F = all.outflow(i, all.cells.state(i), f, faces);
          outflows(all.offsets(i) + f) = F.lambda.value * F.q.value;
        }
      });
}

void Mimetic::add_outflows(double given, double others, const Vector& sums) const {
  const Kernels all(*this, {});
  const auto F = view(outflows_);
  const auto sum = view(sums);
  device::parallel_for(
      "mimetic::add_outflows", range(model().space(), model().cells()), KOKKOS_LAMBDA(int i) {
        for (int k = all.offsets(i); k < all.offsets(i + 1); ++k)
          sum(i) += (all.is_given(k) ? given : others) * F(k);
      });
}

}  // namespace flow3d
