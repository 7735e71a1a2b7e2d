// The l1-Jacobi smoother, fused with restriction and prolongation.
//
// The bytes that a sweep moves are given for each row, and come on top of the matrix's own; see
// matrix.hpp. On a symmetric stencil, the finest level's part of a cycle moves 136 bytes a row.

#include "solvers/multigrid/level.hpp"
#include "solvers/multigrid/product.hpp"

namespace flow3d::multigrid {
namespace kernels {

template <class Rows>
struct L1Diagonal {
  RowProduct<float, Rows> A;

  /// After sum_conductances.
  KOKKOS_FUNCTION float operator()(int i) const {
    const float border = A.border_sums.size() > 0 ? static_cast<float>(A.border_sums(i)) : 0;
    const float d =
        at_least(A.row_sum(i), 0.0F) + 2 / over_relaxation * (border + conductance_of(A.rows, i));
    return d > 0 ? d : 1;  // A closed compartment that has shrunk to one node.
  }
};

template <class Rows>
void set_diagonal(const Rows& rows, const Level& level) {
  const L1Diagonal<Rows> diagonal{{rows, level.A}};
  const auto D = view(level.diagonal);
  device::parallel_for(
      "multigrid::set_diagonal", range(level.A.space, level.A.nodes),
      KOKKOS_LAMBDA(int i) { D(i) = diagonal(i); });
}

template <class Rows>
double count_drifted(const Rows& rows, const Level& level, Arena& arena) {
  // Small enough that the old smoother still converges, and the old coarse levels do not overshoot.
  constexpr float most_drift = 0.05F;
  const L1Diagonal<Rows> diagonal{{rows, level.A}};
  const auto D = view(level.diagonal);
  return sum_over<1>(
      "multigrid::count_drifted", level.A.space, level.A.nodes, arena,
      KOKKOS_LAMBDA(int i, Sums<1>& count) {
        count[0] += std::fabs(diagonal(i) - D(i)) <= most_drift * D(i) ? 0 : 1;
      })[0];
}

// Both ends of an edge must see the same bits of x, or rounding would create fluid: in a permeable
// island, more than leaves it. So no x(i) ends in a product that a compiler could fuse with the
// subtraction that follows.

struct Stored {
  View<const float> values;

  KOKKOS_FUNCTION float x(int i) const { return values(i); }
};

/// x = values + weight P z_coarse. It reads 4 bytes more than a stored vector.
struct Prolonged {
  View<const float> values;
  View<const int> aggregate_of;
  View<const float> coarse_z;
  float weight;

  KOKKOS_FUNCTION float x(int i) const {
    const int I = aggregate_of(i);
    const float z = I < 0 ? 0 : coarse_z(I);
    return config::has_gpu ? std::fma(weight, z, values(i)) : weight * z + values(i);
  }
};

/// What the sweeps share: the vector x, the level's y and D, and a place for the result.
template <class Field>
struct LevelSweep : Field {
  LevelSweep(const Level& level, const Field& vector, const Array<float>& out)
      : Field(vector), y(view(level.y)), D(view(level.diagonal)), result(view(out)) {}

  /// x + w D^-1 (b - A x)
  KOKKOS_FUNCTION float jacobi(int i, float w, float x_i, float Ax_i) const {
    return x_i + w * (y(i) - Ax_i / D(i));
  }

  View<const float> y, D;
  View<float> result;
};

/// Two sweeps from x = 0, in which x is y: result = w1 y + w2 (y - w1 D^-1 A y). Moves 12 bytes.
struct FirstSweeps : LevelSweep<Stored> {
  Weights w;

  KOKKOS_FUNCTION void use(int i, float y_i, float Ay_i) const {
    result(i) = w.first * y_i + w.second * (y_i - w.first * Ay_i / D(i));
  }
};

/// result = b - A x. Moves 16 bytes.
struct Residual : LevelSweep<Stored> {
  KOKKOS_FUNCTION void use(int i, float /*x_i*/, float Ax_i) const {
    result(i) = D(i) * y(i) - Ax_i;
  }
};

/// result = x + w D^-1 (b - A x). Moves 16 bytes.
template <class Field>
struct Jacobi : LevelSweep<Field> {
  float w;

  KOKKOS_FUNCTION void use(int i, float x_i, float Ax_i) const {
    this->result(i) = this->jacobi(i, w, x_i, Ax_i);
  }
};

/// result = keep result + x + D^-1 (b - A x). Moves up to 20 bytes.
template <class Field>
struct AddedJacobi : LevelSweep<Field> {
  float keep;

  KOKKOS_FUNCTION void use(int i, float x_i, float Ax_i) const {
    this->result(i) = (keep == 0 ? 0 : keep * this->result(i)) + this->jacobi(i, 1, x_i, Ax_i);
  }
};

/// result -= weight D^-1 A x. Moves 16 bytes.
struct SubtractProduct : LevelSweep<Stored> {
  float weight;

  KOKKOS_FUNCTION void use(int i, float /*x_i*/, float Ax_i) const {
    result(i) -= weight * Ax_i / D(i);
  }
};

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

Stored store(const Level& level, const Prolonged& field) {
  const auto x = view(level.x);
  device::parallel_for(
      "multigrid::prolong", range(level.A.space, level.A.nodes),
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
  run_sweep<float>("multigrid::postsmooth", level.A,
                   Jacobi<Stored>{{level, {view(level.work)}, level.z}, sweeps.first});
}

}  // namespace

void setup_smoother(const Level& level) {
  sum_conductances(level.A.space, level.A.border);
  with_rows(level.A.edges, [&](const auto& rows) { set_diagonal(rows, level); });
}

bool has_drifted(const Level& level, Arena& arena) {
  sum_conductances(level.A.space, level.A.border);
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
  restrict_to(coarse, fine.aggregates, fine.work);
}

void prolong_and_postsmooth(const Level& fine, const Level& coarse, Weights sweeps, float weight,
                            float keep) {
  const Prolonged x{presmoothed(fine).values, view(fine.aggregates.of), view(coarse.z), weight};
  // A GPU finds each value anew for each neighbour, which saves it a launch. A CPU stores them.
  if (fine.A.space.gpu_kernels) return postsmooth(fine, x, sweeps, keep);
  postsmooth(fine, store(fine, x), sweeps, keep);
}

void update_right_side(const Level& level, float weight) {
  run_sweep<float>("multigrid::update_right_side", coarse_rows(level), level.A,
                   SubtractProduct{{level, {view(level.z)}, level.y}, weight});
}

void set_right_side(const Level& level, double factor, const ConstVector& r) {
  const auto b = view(r);
  const auto D = view(level.diagonal);
  const auto y = view(level.y);
  device::parallel_for(
      "multigrid::set_right_side", range(level.A.space, level.A.nodes),
      KOKKOS_LAMBDA(int i) { y(i) = static_cast<float>(factor * b(i)) / D(i); });
}

void get_result(const Level& level, double factor, const Vector& x) {
  const auto z = view(level.z);
  const auto result = view(x);
  device::parallel_for(
      "multigrid::get_result", range(level.A.space, level.A.nodes),
      KOKKOS_LAMBDA(int i) { result(i) = factor * z(i); });
}

}  // namespace flow3d::multigrid
