#include "sparse/vector.hpp"

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_nrm1.hpp>
#include <KokkosBlas1_sum.hpp>

#include <cmath>
#include <limits>

#include "runtime/collective.hpp"
#include "runtime/sums.hpp"

namespace flow3d {

Vector filled(const Space& space, const std::string& label, std::size_t size, double value) {
  Vector x(label, size);
  fill(space, x, value);
  return x;
}

// Kernels rather than Kokkos::deep_copy, which waits for the device twice.
void fill(const Space& space, const Vector& x, double value) {
  const auto xs = view(x);
  device::parallel_for(
      "sparse::fill", range(space, x.size()), KOKKOS_LAMBDA(int i) { xs(i) = value; });
}

void copy(const Space& space, const ConstVector& x, const Vector& y) {
  const auto xs = view(x);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::copy", range(space, y.size()), KOKKOS_LAMBDA(int i) { ys(i) = xs(i); });
}

void axpby(const Space& space, double a, const ConstVector& x, double b, const Vector& y) {
  call_library("KokkosBlas::axpby", space,
               [&](const auto&... on) { KokkosBlas::axpby(on..., a, view(x), b, view(y)); });
}

void scale_by(const Space& space, double a, const ConstVector& d, const ConstVector& x, double b,
              const Vector& y) {
  const auto ds = view(d);
  const auto xs = view(x);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::scale_by", range(space, y.size()),
      KOKKOS_LAMBDA(int i) { ys(i) = a * ds(i) * xs(i) + (b == 0 ? 0 : b * ys(i)); });
}

void invert(const Space& space, const Vector& x) {
  const auto xs = view(x);
  device::parallel_for(
      "sparse::invert", range(space, x.size()), KOKKOS_LAMBDA(int i) { xs(i) = 1 / xs(i); });
}

void gather(const Space& space, const ConstVector& x, const Array<const int>& index,
            const Vector& y) {
  const auto xs = view(x);
  const auto from = view(index);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::gather", range(space, y.size()), KOKKOS_LAMBDA(int i) { ys(i) = xs(from(i)); });
}

void scatter(const Space& space, double a, const ConstVector& x, const Array<const int>& index,
             double b, const Vector& y) {
  const auto xs = view(x);
  const auto to = view(index);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::scatter", range(space, x.size()),
      KOKKOS_LAMBDA(int i) { ys(to(i)) = a * xs(i) + (b == 0 ? 0 : b * ys(to(i))); });
}

void scatter_add(const Space& space, const ConstVector& x, const Array<const int>& index,
                 double blank, const Vector& y) {
  const auto xs = view(x);
  const auto to = view(index);
  const auto ys = view(y);
  device::parallel_for(
      "sparse::scatter_add", range(space, x.size()), KOKKOS_LAMBDA(int i) {
        if (xs(i) != 0) ys(to(i)) = xs(i) + (ys(to(i)) == blank ? 0 : ys(to(i)));
      });
}

double sum(const Space& space, MPI_Comm comm, const ConstVector& x) {
  double own = 0;
  call_library("KokkosBlas::sum", space,
               [&](const auto&... on) { own = KokkosBlas::sum(on..., view(x)); });
  return global_sum(comm, own);
}

double absolute_sum(const Space& space, MPI_Comm comm, const ConstVector& x) {
  double own = 0;
  call_library("KokkosBlas::nrm1", space,
               [&](const auto&... on) { own = KokkosBlas::nrm1(on..., view(x)); });
  return global_sum(comm, own);
}

double dot(const Space& space, MPI_Comm comm, const ConstVector& x, const ConstVector& y) {
  double own = 0;
  call_library("KokkosBlas::dot", space,
               [&](const auto&... on) { own = KokkosBlas::dot(on..., view(x), view(y)); });
  return global_sum(comm, own);
}

std::vector<double> dots(const Space& space, MPI_Comm comm, const ConstVector& x,
                         const std::vector<Vector>& others, Arena& arena) {
  const int count = static_cast<int>(others.size());
  assert(count <= most_dots);
  const auto xs = view(x);
  Fixed<View<const double>, most_dots> ys;
  for (int k = 0; k < count; ++k) ys[k] = view(others[k]);
  const Sums<most_dots> found = sum_over_ranks<most_dots>(
      "sparse::dots", space, comm, static_cast<int>(x.size()), arena,
      KOKKOS_LAMBDA(int i, Sums<most_dots>& sums) {
        for (int k = 0; k < most_dots; ++k) sums[k] += k < count ? xs(i) * ys[k](i) : 0;
      });
  return {found.values, found.values + count};
}

double norm(const Space& space, MPI_Comm comm, const ConstVector& x) {
  return std::sqrt(dot(space, comm, x, x));
}

std::uint64_t checksum_of(const Space& space, const ConstVector& x) {
  const auto xs = view(x);
  std::uint64_t total = 0;
  device::parallel_reduce(
      "sparse::checksum", range(space, x.size()),
      KOKKOS_LAMBDA(int i, std::uint64_t& part) { part += checksum_term(xs(i), i); }, total);
  return total;
}

Extremes extremes(const Space& space, MPI_Comm comm, const ConstVector& x) {
  using MinMax = Kokkos::MinMax<double>;
  const double infinity = std::numeric_limits<double>::infinity();
  const auto xs = view(x);
  MinMax::value_type found{};
  device::parallel_reduce(
      "sparse::extremes", range(space, x.size()),
      KOKKOS_LAMBDA(int i, MinMax::value_type& range) {
        // On a CPU most values leave here, and so need not wait for the one before.
        if (!config::has_gpu && range.min_val <= xs(i) && xs(i) <= range.max_val) return;
        const bool number = !std::isnan(xs(i));
        range.min_val = number ? -at_least(-range.min_val, -xs(i)) : -infinity;
        range.max_val = number ? at_least(range.max_val, xs(i)) : infinity;
      },
      MinMax(found));
  return {global_min(comm, found.min_val), global_max(comm, found.max_val)};
}

}  // namespace flow3d
