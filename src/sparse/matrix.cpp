#include "sparse/matrix.hpp"
#include <Kokkos_Core.hpp>

#include <KokkosSparse_spmv.hpp>

#include <cmath>
#include <limits>

#include "runtime/loops.hpp"
#include "sparse/crs_matrix.hpp"

namespace flow3d {

void multiply_by_library(double a, const Matrix& A, const ConstVector& x, double b,
                         const Vector& y) {
  const ConstVector extended = A.halo->extend(x);
  if (A.values.size() == 0) return axpby(0, y, b, y);
  device::checked("KokkosSparse::spmv",
                  [&] { KokkosSparse::spmv("N", a, crs_matrix(A), view(extended), b, view(y)); });
}

double scaled_residual(const Matrix& A, const ConstVector& x, const ConstVector& b, const Vector& r,
                       Arena& arena) {
  constexpr double rounding = 8 * std::numeric_limits<double>::epsilon();
  const CrsMatrix local = crs_matrix(A);
  const ConstVector extended = A.halo->extend(x);
  const Vector scaled_r = arena.take<double>(r.size());
  const Vector scaled_b = arena.take<double>(r.size());
  const auto xs = view(extended);
  const auto bs = view(b);
  const auto rs = view(r);
  const auto scaled_rs = view(scaled_r);
  const auto scaled_bs = view(scaled_b);
  double largest = 0;
  device::parallel_reduce(
      "sparse::scaled_residual", over(r),
      KOKKOS_LAMBDA(int i, double& most) {
        const auto row = local.rowConst(i);
        double size = 0;
        double terms = std::fabs(bs(i));
        for (int k = 0; k < row.length; ++k) {
          size += std::fabs(row.value(k));
          terms += std::fabs(row.value(k) * xs(row.colidx(k)));
        }
        if (std::fabs(rs(i)) <= rounding * terms) rs(i) = 0;
        scaled_rs(i) = rs(i) / size;
        scaled_bs(i) = bs(i) / size;
        most = std::fmax(most, std::fabs(scaled_bs(i)));
      },
      Kokkos::Max<double>(largest));

  // In units of the largest, no square overflows.
  const double unit = 1 / global_max(A.comm(), largest);
  Sums<2> squares = sum_over<2>(
      "sparse::scaled_norms", static_cast<int>(r.size()), arena,
      KOKKOS_LAMBDA(int i, Sums<2>& sums) {
        sums[0] += (unit * scaled_rs(i)) * (unit * scaled_rs(i));
        sums[1] += (unit * scaled_bs(i)) * (unit * scaled_bs(i));
      });
  MPI_Allreduce(MPI_IN_PLACE, squares.values, 2, MPI_DOUBLE, MPI_SUM, A.comm());
  return std::sqrt(squares[0] / squares[1]);
}

void diagonal(const Matrix& A, const Vector& d) {
  const CrsMatrix local = crs_matrix(A);
  const auto ds = view(d);
  device::parallel_for(
      "sparse::diagonal", over(d), KOKKOS_LAMBDA(int i) {
        const auto row = local.rowConst(i);
        ds(i) = 0;
        for (int k = 0; k < row.length; ++k) {
          if (row.colidx(k) == i) ds(i) = row.value(k);
        }
      });
}

void absolute_row_sums(const Matrix& A, const Vector& s) {
  const CrsMatrix local = crs_matrix(A);
  const auto sums = view(s);
  device::parallel_for(
      "sparse::absolute_row_sums", over(s), KOKKOS_LAMBDA(int i) {
        const auto row = local.rowConst(i);
        double sum = 0;
        for (int k = 0; k < row.length; ++k) sum += std::fabs(row.value(k));
        sums(i) = sum;
      });
}

}  // namespace flow3d
