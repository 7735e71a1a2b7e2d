// The product with short rows, such as a mesh gives. One thread takes a row: the cache then turns
// the threads' strided reads into whole lines, and no lane idles as it does when several share one.

#include "runtime/loops.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {
namespace kernels {

/// y = a A x + b z. With b = 0, z is not read.
void multiply_add(double a, const Matrix& A, const ConstVector& x, double b, const ConstVector& z,
                  const Vector& y) {
  const ConstVector extended = A.halo->extend(x);
  const int* offsets = A.offsets.data();
  const int* columns = A.columns.data();
  const double* values = A.values.data();
  const double* xs = extended.data();
  const double* zs = z.data();
  double* ys = y.data();
  for_each(
      "sparse::multiply", A.rows.owned(), KOKKOS_LAMBDA(int i) {
        // A whole batch of loads is under way before the first is needed.
        constexpr int batch = config::has_gpu ? 8 : 1;
        const int end = offsets[i + 1];
        double sum = 0;
        for (int first = offsets[i]; first < end; first += batch) {
          for (int m = 0; m < batch; ++m) {
            const int k = first + m < end ? first + m : first;
            const double term = values[k] * xs[columns[k]];
            sum += first + m < end ? term : 0;
          }
        }
        ys[i] = a * sum + (b == 0 ? 0 : b * zs[i]);
      });
}

}  // namespace kernels

namespace {

bool has_short_rows(const Matrix& A) {
  constexpr std::size_t longest_mean = 16;
  return A.values.size() <= longest_mean * A.rows.owned();
}

}  // namespace

void multiply(double a, const Matrix& A, const ConstVector& x, double b, const Vector& y) {
  if (!has_short_rows(A)) return multiply_by_library(a, A, x, b, y);
  kernels::multiply_add(a, A, x, b, y, y);
}

void residual(const Matrix& A, const ConstVector& x, const ConstVector& b, const Vector& r) {
  if (has_short_rows(A)) return kernels::multiply_add(-1, A, x, 1, b, r);
  copy(b, r);
  multiply_by_library(-1, A, x, 1, r);
}

}  // namespace flow3d
