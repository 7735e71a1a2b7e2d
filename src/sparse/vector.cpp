#include "sparse/vector.hpp"

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_nrm1.hpp>
#include <KokkosBlas1_sum.hpp>

#include <cmath>
#include <limits>

#include "runtime/collective.hpp"
#include "runtime/loops.hpp"

namespace flow3d {

Vector filled(const std::string& label, std::size_t size, double value) {
  Vector x(label, size);
  fill(x, value);
  return x;
}

// Kernels rather than Kokkos::deep_copy, which waits for the device twice.
void fill(const Vector& x, double value) {
  const auto xs = view(x);
  device::parallel_for(
      "sparse::fill", over(x), KOKKOS_LAMBDA(int i) { xs(i) = value; });
}

void copy(const ConstVector& x, const Vector& y) {
  const auto xs = view(x);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::copy", over(y), KOKKOS_LAMBDA(int i) { ys(i) = xs(i); });
}

void axpby(double a, const ConstVector& x, double b, const Vector& y) {
  device::checked("KokkosBlas::axpby", [&] { KokkosBlas::axpby(a, view(x), b, view(y)); });
}

void scale_by(double a, const ConstVector& d, const ConstVector& x, double b, const Vector& y) {
  const auto ds = view(d);
  const auto xs = view(x);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::scale_by", over(y),
      KOKKOS_LAMBDA(int i) { ys(i) = a * ds(i) * xs(i) + (b == 0 ? 0 : b * ys(i)); });
}

void invert(const Vector& x) {
  const auto xs = view(x);
  device::parallel_for(
      "sparse::invert", over(x), KOKKOS_LAMBDA(int i) { xs(i) = 1 / xs(i); });
}

void gather(const ConstVector& x, const Array<const int>& index, const Vector& y) {
  const auto xs = view(x);
  const auto from = view(index);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::gather", over(y), KOKKOS_LAMBDA(int i) { ys(i) = xs(from(i)); });
}

void scatter(double a, const ConstVector& x, const Array<const int>& index, double b,
             const Vector& y) {
  const auto xs = view(x);
  const auto to = view(index);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::scatter", over(x),
      KOKKOS_LAMBDA(int i) { ys(to(i)) = a * xs(i) + (b == 0 ? 0 : b * ys(to(i))); });
}

void scatter_add(const ConstVector& x, const Array<const int>& index, double blank,
                 const Vector& y) {
  const auto xs = view(x);
  const auto to = view(index);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::scatter_add", over(x), KOKKOS_LAMBDA(int i) {
        if (xs(i) != 0) ys(to(i)) = xs(i) + (ys(to(i)) == blank ? 0 : ys(to(i)));
      });
}

double sum(MPI_Comm comm, const ConstVector& x) {
  double own = 0;
  device::checked("KokkosBlas::sum", [&] { own = KokkosBlas::sum(view(x)); });
  return global_sum(comm, own);
}

double absolute_sum(MPI_Comm comm, const ConstVector& x) {
  double own = 0;
  device::checked("KokkosBlas::nrm1", [&] { own = KokkosBlas::nrm1(view(x)); });
  return global_sum(comm, own);
}

double dot(MPI_Comm comm, const ConstVector& x, const ConstVector& y) {
  double own = 0;
  device::checked("KokkosBlas::dot", [&] { own = KokkosBlas::dot(view(x), view(y)); });
  return global_sum(comm, own);
}

std::vector<double> dots(MPI_Comm comm, const ConstVector& x, const std::vector<Vector>& others,
                         Arena& arena) {
  const int count = static_cast<int>(others.size());
  const double* xs = x.data();
  Fixed<const double*, most_dots> ys{};
  for (int k = 0; k < count; ++k) ys[k] = others[k].data();
  Sums<most_dots> found = sum_over<most_dots>(
      "sparse::dots", static_cast<int>(x.size()), arena,
      KOKKOS_LAMBDA(int i, Sums<most_dots>& sums) {
        for (int k = 0; k < most_dots; ++k) sums[k] += k < count ? xs[i] * ys[k][i] : 0;
      });
  MPI_Allreduce(MPI_IN_PLACE, found.values, count, MPI_DOUBLE, MPI_SUM, comm);
  return {found.values, found.values + count};
}

double norm(MPI_Comm comm, const ConstVector& x) { return std::sqrt(dot(comm, x, x)); }

std::uint64_t checksum_of(const ConstVector& x) {
  const double* xs = x.data();
  std::uint64_t total = 0;
  device::parallel_reduce(
      "sparse::checksum", over(x),
      KOKKOS_LAMBDA(int i, std::uint64_t& part) { part += checksum_term(xs, i); }, total);
  return total;
}

Extremes extremes(MPI_Comm comm, const ConstVector& x) {
  using MinMax = Kokkos::MinMax<double>;
  const double infinity = std::numeric_limits<double>::infinity();
  const auto xs = view(x);
  MinMax::value_type found{};
  device::parallel_reduce(
      "sparse::extremes", over(x),
      KOKKOS_LAMBDA(int i, MinMax::value_type& range) {
        const bool number = !std::isnan(xs(i));
        range.min_val = number ? std::fmin(range.min_val, xs(i)) : -infinity;
        range.max_val = number ? std::fmax(range.max_val, xs(i)) : infinity;
      },
      MinMax(found));
  return {global_min(comm, found.min_val), global_max(comm, found.max_val)};
}

}  // namespace flow3d
