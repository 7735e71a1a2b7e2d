#include "solvers/multigrid/level.hpp"

#include "solvers/multigrid/sweep.hpp"

namespace flow3d::multigrid {
namespace kernels {

// Both ends of an edge must see the same bits of x, or rounding would create fluid: in a permeable
// island, more than leaves it. So no x(i) ends in a product that a compiler could fuse with the
// subtraction that follows.

struct Stored {
  const float* values;

  KOKKOS_FUNCTION float x(int i) const { return values[i]; }
};

/// values + weight * P z_coarse
struct Corrected {
  const float* values;
  const int* aggregate_of;
  const float* coarse_z;
  float weight;

  KOKKOS_FUNCTION float x(int i) const {
    const int I = aggregate_of[i];
    const float z = I < 0 ? 0 : coarse_z[I];
    return config::has_gpu ? std::fma(weight, z, values[i]) : weight * z + values[i];
  }
};

/// r = b - A x
struct Residual : Stored {
  const float *y, *D;
  float* r;

  KOKKOS_FUNCTION void use(int i, float /*x_i*/, float flow) const { r[i] = D[i] * y[i] - flow; }
};

/// Two sweeps from x = 0.
struct FirstSweeps : Stored {
  const float* D;
  Weights w;
  float* result;

  KOKKOS_FUNCTION void use(int i, float y, float flow) const {
    result[i] = w.first * y + w.second * (y - w.first * flow / D[i]);
  }
};

/// result = x + w D^-1 (b - A x)
template <class Field>
struct Jacobi : Field {
  const float *y, *D;
  float w;
  float* result;

  KOKKOS_FUNCTION float smoothed(int i, float x_i, float flow) const {
    return x_i + w * (y[i] - flow / D[i]);
  }
  KOKKOS_FUNCTION void use(int i, float x_i, float flow) const {
    result[i] = smoothed(i, x_i, flow);
  }
};

/// The same, added to keep * result.
template <class Field>
struct AddedJacobi : Jacobi<Field> {
  float keep;

  KOKKOS_FUNCTION void use(int i, float x_i, float flow) const {
    this->result[i] = (keep == 0 ? 0 : keep * this->result[i]) + this->smoothed(i, x_i, flow);
  }
};

struct Deduction : Stored {
  const float* D;
  float weight;
  float* y;

  KOKKOS_FUNCTION void use(int i, float /*x_i*/, float flow) const { y[i] -= weight * flow / D[i]; }
};

void restrict_to(const Level& coarse, const Aggregates& aggregates, const float* r) {
  const int width = aggregates.width;
  const int* members = aggregates.members.data();
  const float* D = coarse.diagonal.data();
  float* y = coarse.y.data();
  for_each(
      "multigrid::restrict", coarse.A.nodes, KOKKOS_LAMBDA(int I) {
        const int* own = members + static_cast<std::size_t>(I) * width;
        float b = 0;
        for (int first = 0; first < width; first += usual_width) {
          for (int m = 0; m < usual_width; ++m) {
            // Reading a member again costs less than a branch that cannot be foreseen.
            const int i = first + m < width ? own[first + m] : -1;
            b += static_cast<float>(i >= 0) * r[at_least(i, own[0])];
          }
        }
        y[I] = b / D[I];
      });
}

/// A GPU finds each value anew for each neighbour, which saves it a launch. A CPU stores them.
inline auto ready_to_sweep(const Corrected& field, [[maybe_unused]] const Array<float>& store) {
#if FLOW3D_HAS_CUDA
  return field;
#else
  float* x = store.data();
  for_each("multigrid::prolong", static_cast<int>(store.size()), [=](int i) { x[i] = field.x(i); });
  return Stored{x};
#endif
}

}  // namespace kernels

namespace {

using namespace kernels;

template <class Field>
Jacobi<Field> jacobi(const Level& level, const Field& x, float w, const Array<float>& result) {
  return {x, level.y.data(), level.diagonal.data(), w, result.data()};
}

const float* presmoothed(const Level& level) {
  return (level.role == Role::finest ? level.x : level.y).data();
}

/// Only the finest level can be a stencil.
GraphRows coarse_rows(const Level& level) { return rows_of(std::get<Graph>(level.A.edges)); }

}  // namespace

void smooth_and_restrict(const Level& fine, const Level& coarse, Weights sweeps) {
  if (fine.role == Role::finest) {
    run<float>("multigrid::smooth", fine.A,
               FirstSweeps{{fine.y.data()}, fine.diagonal.data(), sweeps, fine.x.data()});
  }
  float* r = fine.work.data();
  run<float>("multigrid::residual", fine.A,
             Residual{{presmoothed(fine)}, fine.y.data(), fine.diagonal.data(), r});
  restrict_to(coarse, fine.aggregates, r);
}

void correct_and_smooth(const Level& fine, const Level& coarse, Weights sweeps, float weight,
                        float keep) {
  auto x = ready_to_sweep({presmoothed(fine), fine.aggregates.of.data(), coarse.z.data(), weight},
                          fine.x);
  if (fine.role == Role::finest) {
    run<float>("multigrid::correct", fine.A, jacobi(fine, x, sweeps.second, fine.work));
    run<float>("multigrid::smooth", fine.A,
               jacobi(fine, Stored{fine.work.data()}, sweeps.first, fine.z));
  } else {
    run<float>("multigrid::correct", coarse_rows(fine), fine.A,
               AddedJacobi<decltype(x)>{jacobi(fine, x, 1, fine.z), keep});
  }
}

void deduct_product(const Level& level, float weight) {
  run<float>("multigrid::deduct", coarse_rows(level), level.A,
             Deduction{{level.z.data()}, level.diagonal.data(), weight, level.y.data()});
}

void set_right_side(const Level& level, double factor, const ConstVector& r) {
  const double* b = r.data();
  const float* D = level.diagonal.data();
  float* y = level.y.data();
  for_each(
      "multigrid::set_right_side", level.A.nodes,
      KOKKOS_LAMBDA(int i) { y[i] = static_cast<float>(factor * b[i]) / D[i]; });
}

void get_result(const Level& level, double factor, const Vector& x) {
  const float* z = level.z.data();
  double* result = x.data();
  for_each(
      "multigrid::get_result", level.A.nodes, KOKKOS_LAMBDA(int i) { result[i] = factor * z[i]; });
}

}  // namespace flow3d::multigrid
