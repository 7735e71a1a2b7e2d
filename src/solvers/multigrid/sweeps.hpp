#pragma once

// For files with kernels: the sweeps of a cycle, for run_sweep.
//
// The bytes that a sweep moves are given for each row, and come on top of the matrix's own; see
// matrix.hpp. On a symmetric stencil, the finest level's part of a cycle moves 136 bytes a row.

#include "solvers/multigrid/level.hpp"
#include "solvers/multigrid/product.hpp"

namespace flow3d::multigrid::kernels {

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

  View<const float> y, D;
  View<float> result;
};

/// Two sweeps from x = 0, in which x is y: result = w1 y + w2 (y - w1 D^-1 A y). Moves 12 bytes.
struct FirstSweeps : LevelSweep<Stored> {
  Weights w;

  KOKKOS_FUNCTION Formula formula(int i, float y_i) const {
    return {(w.first + w.second) * y_i, -w.first * w.second / D(i)};
  }
};

/// result = b - A x. Moves 16 bytes.
struct Residual : LevelSweep<Stored> {
  KOKKOS_FUNCTION Formula formula(int i, float /*x_i*/) const { return {D(i) * y(i), -1}; }
};

/// result = x + w D^-1 (b - A x). Moves 16 bytes.
template <class Field>
struct Jacobi : LevelSweep<Field> {
  float w;

  KOKKOS_FUNCTION Formula formula(int i, float x_i) const {
    return {x_i + w * this->y(i), -w / this->D(i)};
  }
};

/// result = keep result + x + D^-1 (b - A x). Moves up to 20 bytes.
template <class Field>
struct AddedJacobi : LevelSweep<Field> {
  float keep;

  KOKKOS_FUNCTION Formula formula(int i, float x_i) const {
    return {(keep == 0 ? 0 : keep * this->result(i)) + (x_i + this->y(i)), -1 / this->D(i)};
  }
};

/// result -= weight D^-1 A x. Moves 16 bytes.
struct SubtractProduct : LevelSweep<Stored> {
  float weight;

  KOKKOS_FUNCTION Formula formula(int i, float /*x_i*/) const {
    return {result(i), -weight / D(i)};
  }
};

/// The sweep that ends a cycle on the finest level.
inline Jacobi<Stored> last_sweep(const Level& finest, Weights sweeps) {
  return {{finest, {view(finest.work)}, finest.z}, sweeps.first};
}

/// In place of a sweep's result, a vector of doubles that takes it times factor * unit.
struct ScaledResult {
  struct Element {
    double* place;
    double scale;

    KOKKOS_FUNCTION Element& operator=(float value) {
      *place = scale * value;
      return *this;
    }
    KOKKOS_FUNCTION void operator+=(float value) const { *place += scale * value; }
  };

  View<double> values;
  View<const double> unit;
  double factor;

  KOKKOS_FUNCTION Element operator()(int i) const { return {&values(i), factor * unit(0)}; }
};

/// That last sweep, straight into the caller's vector. Moves 20 bytes, where a copy afterwards
/// would make it 28.
struct LastSweepOut : Jacobi<Stored> {
  ScaledResult result;
};

}  // namespace flow3d::multigrid::kernels
