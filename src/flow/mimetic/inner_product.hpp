#pragma once

// The matrix W of one cell, in m^3. It gives the flux through each side, times the viscosity:
//
//     q_f = sum_g W_fg (p - pi_g),
//
// where p is the cell's pressure and pi_g that of a side. With the sides' area vectors as the rows
// of N, and their offsets from the cell's centre as those of C, a linear pressure is exact if W C =
// N K.

#include "case/case.hpp"
#include "flow/laws.hpp"

namespace flow3d::mimetic {

/// A face of a cell or, at a fault, a part of one.
struct Side {
  Vec3 area{};       ///< N_f, which points outwards.
  Vec3 offset{};     ///< C_f, to its centroid.
  double share = 1;  ///< Of its face's area.
  double multiplier = 1;
  double head =
      0;  ///< g . (x - the cell's centre), for the x at which the side's pressure is taken.
};

struct Scheme {
  InnerProduct kind;

  /// Whether the quasi schemes weigh their projection by the sides' conductances. Otherwise, in
  /// the thin and warped cells of a corner-point grid, the top and bottom swamp the other sides.
  bool is_weighted = false;
};

/// One cell's n x n matrix, in a table with one more column.
struct CellMatrix {
  double* values;
  int n;

  FLOW3D_PORTABLE double& operator()(int f, int g) const { return values[f * (n + 1) + g]; }
};

/// Adds a term that keeps W definite, and is 0 for a linear pressure: w P D P w. Here w and D are
/// diagonal, and P = I - X (X^T X)^-1 X^T with X = w C.
template <class Weight, class Diagonal>
FLOW3D_PORTABLE void stabilise(const Side* sides, int n, const Weight& w, const Diagonal& D,
                               const CellMatrix& W) {
  const auto X = [&](int f) { return w(f) * sides[f].offset; };
  Tensor gram{};
  Tensor weighted{};
  for (int f = 0; f < n; ++f) {
    gram = gram + outer(X(f), X(f));
    weighted = weighted + D(f) * outer(X(f), X(f));
  }
  const Tensor H = inverse(gram);
  for (int f = 0; f < n; ++f) {
    const Vec3 once = H * X(f);
    const Vec3 twice = H * (weighted * once);
    for (int g = 0; g < n; ++g) {
      const double PDP = (f == g ? D(f) : 0) - (D(f) + D(g)) * dot(once, X(g)) + dot(twice, X(g));
      W(f, g) += w(f) * w(g) * PDP;
    }
  }
}

/// W = N K (N^T C)^-1 N^T, and the stabilisation that the scheme names.
///
/// N^T C is V I if the faces are plane, and W is then symmetric. Warped faces make W slightly
/// unsymmetric. If they would also make it indefinite, V I is used, which is then not exact.
FLOW3D_PORTABLE void set_consistent(Scheme scheme, const Side* sides, int n, const Tensor& K,
                                    double V, const CellMatrix& W) {
  const InnerProduct kind = scheme.kind;
  const double trace_K = K[0][0] + K[1][1] + K[2][2];
  Tensor NC{};
  for (int f = 0; f < n; ++f) NC = NC + outer(sides[f].area, sides[f].offset);
  Tensor G = K * inverse(NC);
  if (!is_positive_definite(G)) G = 1 / V * K;

  double trace = 0;
  for (int f = 0; f < n; ++f) {
    for (int g = 0; g < n; ++g) W(f, g) = dot(sides[f].area, G * sides[g].area);
    trace += W(f, f) / dot(sides[f].area, sides[f].area);
  }
  // A part of a face is stabilised in proportion to its area, and not to the square of that.
  if (kind == InnerProduct::quasi_two_point || kind == InnerProduct::quasi_raviart_thomas) {
    const double factor = (kind == InnerProduct::quasi_two_point ? 2 : 6) / V;
    const auto B = [&](int f) { return dot(sides[f].area, K * sides[f].area) / sides[f].share; };
    const auto weight = [&](int f) {
      return scheme.is_weighted ? B(f) + 1e-12 * trace_K * dot(sides[f].area, sides[f].area) : 1;
    };
    stabilise(
        sides, n, [&](int f) { return std::sqrt(weight(f)); },
        [&](int f) { return factor * B(f) / weight(f); }, W);
  } else {
    const double factor = kind == InnerProduct::simple ? 2 * trace_K / V : 2 * trace / n;
    stabilise(
        sides, n, [&](int f) { return length(sides[f].area) / std::sqrt(sides[f].share); },
        [&](int /*f*/) { return factor; }, W);
  }
}

/// A multiplier M below 1 puts a resistance in series with side f: that which turns its half
/// transmissibility t into M t. One above 1 scales its row and column.
FLOW3D_PORTABLE void multiply_side(int f, int n, double M, double t, const CellMatrix& W) {
  double scale = std::sqrt(M);
  double own_scale = M;
  if (M < 1) {
    const double conductance = M * t / (1 - M);
    const double sum = conductance + W(f, f);
    if (!(sum > 0)) return;
    for (int g = 0; g < n; ++g) {
      for (int h = 0; h < n; ++h) W(g, h) -= g != f && h != f ? W(g, f) * W(f, h) / sum : 0;
    }
    scale = own_scale = conductance / sum;
  }
  for (int g = 0; g < n; ++g) {
    W(f, g) *= g == f ? own_scale : scale;
    W(g, f) *= g == f ? 1 : scale;
  }
}

/// Sets the first n rows and columns of W, for a cell of volume V.
FLOW3D_PORTABLE void set_inner_product(Scheme scheme, const Side* sides, int n, const Tensor& K,
                                       double V, const CellMatrix& W) {
  const auto t = [&](int f) { return half_transmissibility({sides[f].offset, sides[f].area}, K); };
  if (scheme.kind == InnerProduct::two_point || n < 4 || K[0][0] + K[1][1] + K[2][2] == 0) {
    for (int f = 0; f < n; ++f) {
      for (int g = 0; g < n; ++g) W(f, g) = f == g ? t(f) : 0;
    }
  } else {
    set_consistent(scheme, sides, n, K, V, W);
  }
  for (int f = 0; f < n; ++f) {
    if (sides[f].multiplier != 1) multiply_side(f, n, sides[f].multiplier, t(f), W);
  }
}

}  // namespace flow3d::mimetic
