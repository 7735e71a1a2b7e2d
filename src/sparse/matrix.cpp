#include "sparse/matrix.hpp"
#include <Kokkos_Core.hpp>

#include <KokkosSparse_spmv.hpp>

#include <cmath>

#include "sparse/crs_matrix.hpp"

namespace flow3d {

void multiply_by_library(double a, const Matrix& A, const ConstVector& x, double b,
                         const Vector& y) {
  const ConstVector extended = A.halo->extend(x);
  if (A.values.size() == 0) return axpby(0, y, b, y);
  device::checked("KokkosSparse::spmv",
                  [&] { KokkosSparse::spmv("N", a, crs_matrix(A), view(extended), b, view(y)); });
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
