// The l1-Jacobi smoother, fused with restriction and prolongation.

#include "solvers/multigrid/sweeps.hpp"

namespace flow3d::multigrid {
namespace kernels {

template <class Rows>
struct L1Diagonal {
  L1Diagonal(const Rows& rows, const LevelMatrix& A)
      : conductance(rows, A.border), row_sum(view(A.row_sum)) {}

  KOKKOS_FUNCTION float operator()(int i) const {
    const float d = at_least(row_sum(i), 0.0F) + 2 / over_relaxation * conductance(i);
    return d > 0 ? d : 1;  // A closed compartment that has shrunk to one node.
  }

  Conductances<Rows> conductance;
  View<const float> row_sum;
};

template <class Rows>
void set_diagonal(const Rows& rows, const Level& level) {
  const L1Diagonal<Rows> diagonal(rows, level.A);
  const auto D = view(level.diagonal);
  device::parallel_for(
      "multigrid::set_diagonal", range(level.A.space, level.A.nodes),
      KOKKOS_LAMBDA(int i) { D(i) = diagonal(i); });
}

template <class Rows>
double count_drifted(const Rows& rows, const Level& level, Arena& arena) {
  // Small enough that the old smoother still converges, and the old coarse levels do not overshoot.
  constexpr float most_drift = 0.05F;
  const L1Diagonal<Rows> diagonal(rows, level.A);
  const auto D = view(level.diagonal);
  return sum_over<1>(
      "multigrid::count_drifted", level.A.space, level.A.nodes, arena,
      KOKKOS_LAMBDA(int i, Sums<1>& count) {
        count[0] += std::fabs(diagonal(i) - D(i)) <= most_drift * D(i) ? 0 : 1;
      })[0];
}

/// y_coarse = D_coarse^-1 P^T r. Moves 8 bytes for each fine row.
void restrict_to(const Level& coarse, const Aggregates& aggregates, const Array<float>& residual) {
  const int width = aggregates.width;
  const auto members = view(aggregates.members, width);
  const auto r = view(residual);
  const auto D = view(coarse.diagonal);
  const auto y = view(coarse.y);
  device::parallel_for(
      "multigrid::restrict", range(coarse.A.space, coarse.A.nodes), KOKKOS_LAMBDA(int I) {
        float b = 0;
        for (int first = 0; first < width; first += usual_width) {
          for (int m = 0; m < usual_width; ++m) {
            // Reading a member again costs less than a branch that cannot be predicted.
            const int i = first + m < width ? members(I, first + m) : -1;
            b += static_cast<float>(i >= 0) * r(at_least(i, members(I, 0)));
          }
        }
        y(I) = b / D(I);
      });
}

#if !FLOW3D_HAS_GPU
/// The form for one thread, which may add to any aggregate, and so reads r in its own order.
void restrict_in_order(const Level& coarse, const Aggregates& aggregates,
                       const Array<float>& residual) {
  const auto aggregate_of = view(aggregates.of);
  const auto r = view(residual);
  const auto D = view(coarse.diagonal);
  const auto y = view(coarse.y);
  for_each_block("multigrid::restrict", coarse.A.space, 1, 1, [=](int /*first*/, int /*end*/) {
    for (int I = 0; I < y.extent_int(0); ++I) y(I) = 0;
    for (int i = 0; i < r.extent_int(0); ++i) {
      if (aggregate_of(i) >= 0) y(aggregate_of(i)) += r(i);
    }
    FLOW3D_INDEPENDENT for (int I = 0; I < y.extent_int(0); ++I) y(I) /= D(I);
  });
}
#endif

/// A GPU's form for a small level, with a lane for each member.
void restrict_by_lanes(const Level& coarse, const Aggregates& aggregates,
                       const Array<float>& residual) {
  const auto members = view(aggregates.members, aggregates.width);
  const auto r = view(residual);
  const auto D = view(coarse.diagonal);
  const auto y = view(coarse.y);
  const TeamShape shape = streaming_team(limits(), std::min(aggregates.width, 32));
  device::parallel_for(
      "multigrid::restrict", teams(coarse.A.space, divide_up(coarse.A.nodes, shape.threads), shape),
      KOKKOS_LAMBDA(const Team& team) {
        const int I = team.league_rank() * team.team_size() + team.team_rank();
        if (I >= y.extent_int(0)) return;
        const float D_I = D(I);
        float b = 0;
        Kokkos::parallel_reduce(
            Kokkos::ThreadVectorRange(team, members.extent_int(1)),
            [&](int m, float& sum) { sum += members(I, m) < 0 ? 0 : r(members(I, m)); }, b);
        Kokkos::single(Kokkos::PerThread(team), [&] { y(I) = b / D_I; });
      });
}

Stored store(const Level& level, const Prolonged& field) {
  const auto x = view(level.x);
  simd_for(
      "multigrid::prolong", level.A.space, level.A.nodes,
      KOKKOS_LAMBDA(int i) { x(i) = field.x(i); });
  return {x};
}

}  // namespace kernels

namespace {

using namespace kernels;

Stored presmoothed(const Level& level) {
  return {view(level.role == Role::finest ? level.x : level.y)};
}

/// Only the finest level can be a stencil.
EllRows coarse_rows(const Level& level) { return EllRows(std::get<SlicedEll>(level.A.edges)); }

template <class Field>
void postsmooth(const Level& level, const Field& x, Weights sweeps, float keep) {
  if (level.role != Role::finest) {
    return run_sweep<float>("multigrid::postsmooth", coarse_rows(level), level.A,
                            AddedJacobi<Field>{{level, x, level.z}, keep});
  }
  run_sweep<float>("multigrid::postsmooth", level.A,
                   Jacobi<Field>{{level, x, level.work}, sweeps.second});
}

}  // namespace

void setup_smoother(const Level& level) {
  with_rows(level.A.edges, [&](const auto& rows) { set_diagonal(rows, level); });
}

bool has_drifted(const Level& level, Arena& arena) {
  const double drifted =
      with_rows(level.A.edges, [&](const auto& rows) { return count_drifted(rows, level, arena); });
  return global_sum(level.A.distribution().comm, drifted) > 0;
}

void presmooth_and_restrict(const Level& fine, const Level& coarse, Weights sweeps) {
  if (fine.role == Role::finest) {
    run_sweep<float>("multigrid::presmooth", fine.A,
                     FirstSweeps{{fine, {view(fine.y)}, fine.x}, sweeps});
  }
  run_sweep<float>("multigrid::residual", fine.A, Residual{{fine, presmoothed(fine), fine.work}});
  const Array<float> r = extend(fine.A.space, fine.work, fine.aggregates.far_members);
#if !FLOW3D_HAS_GPU
  if (!fine.A.space.gpu_kernels && device::concurrency() == 1 && !fine.aggregates.span_ranks())
    return restrict_in_order(coarse, fine.aggregates, r);
#endif
  const bool by_lanes = fine.A.space.gpu_kernels && fine.A.nodes <= most_rows_for_lanes;
  (by_lanes ? restrict_by_lanes : restrict_to)(coarse, fine.aggregates, r);
}

void prolong_and_postsmooth(const Level& fine, const Level& coarse, Weights sweeps, float weight,
                            float keep) {
  const Array<float> z = extend(fine.A.space, coarse.z, fine.aggregates.far_aggregates);
  const Prolonged x{presmoothed(fine).values, view(fine.aggregates.of), view(z), weight};
  // Finding x anew for each neighbour saves a GPU a pass, but triples the scattered reads of a
  // large coarse level.
  const bool is_fused =
      fine.A.space.gpu_kernels && (fine.role == Role::finest || fine.A.nodes < 200'000);
  if (is_fused) return postsmooth(fine, x, sweeps, keep);
  postsmooth(fine, store(fine, x), sweeps, keep);
}

void finish_cycle(const Level& finest, Weights sweeps) {
  run_sweep<float>("multigrid::postsmooth", finest.A, last_sweep(finest, sweeps));
}

void update_right_side(const Level& level, float weight) {
  run_sweep<float>("multigrid::update_right_side", coarse_rows(level), level.A,
                   SubtractProduct{{level, {view(level.z)}, level.y}, weight});
}

void set_right_side(const Level& level, double factor, const ConstVector& r) {
  const auto b = view(r);
  const auto D = view(level.diagonal);
  const auto y = view(level.y);
  simd_for(
      "multigrid::set_right_side", level.A.space, level.A.nodes,
      KOKKOS_LAMBDA(int i) { y(i) = static_cast<float>(factor * b(i)) / D(i); });
}

Vector set_scaled_right_side(const Level& level, const ConstVector& r, Arena& arena) {
  const Space& space = level.A.space;
  const Distribution& rows = level.A.distribution();
  const auto b = view(r);
  const Array<Sums<1>> tiles = sum_by_tiles<1>(
      "multigrid::right_side_size", space, level.A.nodes, arena,
      KOKKOS_LAMBDA(int i, Sums<1>& sum) { sum[0] += std::fabs(b(i)); });

  Vector unit_and_inverse = arena.take<double>("multigrid::unit", 2);
  const auto unit = view(unit_and_inverse);
  const double to_norm = 1 / std::sqrt(static_cast<double>(rows.total()));
  use_total(
      "multigrid::unit", space, rows.comm, tiles, KOKKOS_LAMBDA(const Sums<1>& total) {
        const double exponent = std::fmin(std::fmax(std::log2(to_norm * total[0]), -1e3), 1e3);
        unit(0) = total[0] == 0 ? 1 : std::ldexp(1.0, static_cast<int>(std::floor(exponent)));
        unit(1) = 1 / unit(0);
      });

  const auto D = view(level.diagonal);
  const auto y = view(level.y);
  simd_for(
      "multigrid::set_right_side", space, level.A.nodes,
      KOKKOS_LAMBDA(int i) { y(i) = static_cast<float>(unit(1) * b(i)) / D(i); });
  return unit_and_inverse;
}

void get_result(const Level& level, Weights sweeps, double factor, const ConstVector& unit,
                const Vector& x) {
  const ScaledResult result{view(x), view(unit), factor};
  if (level.role == Role::finest) {
    return run_sweep<float>("multigrid::postsmooth", level.A,
                            LastSweepOut{last_sweep(level, sweeps), result});
  }
  const auto z = view(level.z);
  simd_for(
      "multigrid::get_result", level.A.space, level.A.nodes,
      KOKKOS_LAMBDA(int i) { result(i) = z(i); });
}

}  // namespace flow3d::multigrid
