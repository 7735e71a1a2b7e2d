#pragma once

#include <mpi.h>

#include <cstdint>
#include <cstring>

#include "core/types.hpp"
#include "runtime/arena.hpp"
#include "runtime/collective.hpp"

namespace flow3d {

/// One rank's part of a distributed vector. Functions that take a communicator are collective.
using Vector = Array<double>;
using ConstVector = Array<const double>;

/// A vector that holds one value throughout.
Vector filled(const Space& space, const std::string& label, std::size_t size, double value);

void fill(const Space& space, const Vector& x, double value);

/// y = x
void copy(const Space& space, const ConstVector& x, const Vector& y);

/// y = a x + b y. With b = 0, y is not read.
void axpby(const Space& space, double a, const ConstVector& x, double b, const Vector& y);

/// y_i = a d_i x_i + b y_i. With b = 0, y is not read.
void scale_by(const Space& space, double a, const ConstVector& d, const ConstVector& x, double b,
              const Vector& y);

/// x_i = 1 / x_i
void invert(const Space& space, const Vector& x);

/// y_i = x[index_i]
void gather(const Space& space, const ConstVector& x, const Array<const int>& index,
            const Vector& y);

/// y[index_i] = a x_i + b y[index_i], for indices that all differ. With b = 0, y is not read.
void scatter(const Space& space, double a, const ConstVector& x, const Array<const int>& index,
             double b, const Vector& y);

/// y[index_i] += x_i, for distinct indices. A nonzero x_i replaces an element equal to `blank`.
void scatter_add(const Space& space, const ConstVector& x, const Array<const int>& index,
                 double blank, const Vector& y);

double sum(const Space& space, MPI_Comm comm, const ConstVector& x);
double absolute_sum(const Space& space, MPI_Comm comm, const ConstVector& x);
double dot(const Space& space, MPI_Comm comm, const ConstVector& x, const ConstVector& y);

/// The products of x with each of a few vectors, in one pass and one reduction.
inline constexpr int most_dots = 4;
std::vector<double> dots(const Space& space, MPI_Comm comm, const ConstVector& x,
                         const std::vector<Vector>& others, Arena& arena);

double norm(const Space& space, MPI_Comm comm, const ConstVector& x);

/// A term of a checksum, which is the sum of these over all elements. Any one changed bit changes
/// it.
FLOW3D_PORTABLE std::uint64_t checksum_term(double x, std::size_t i) {
  std::uint64_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  bits = (bits ^ (bits >> 32U)) * 0x9e3779b97f4a7c15U + i;
  return (bits ^ (bits >> 29U)) * (2 * i + 1);
}

/// The checksum of this rank's part of x.
std::uint64_t checksum_of(const Space& space, const ConstVector& x);

/// The least and the greatest element. A NaN among them makes the range infinite.
Extremes extremes(const Space& space, MPI_Comm comm, const ConstVector& x);

}  // namespace flow3d
