#include "sparse/matrix.hpp"
#include <Kokkos_Core.hpp>

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include <cmath>
#include <limits>

#include "runtime/sums.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d {
namespace {

bool mean_row_is_within(const Matrix& A, std::size_t entries) {
  return A.values.size() <= entries * A.rows.owned();
}

bool has_short_rows(const Matrix& A) { return mean_row_is_within(A, 16); }

}  // namespace

namespace kernels {

/// y = a A x + b z, where z is not read if b = 0. Moves 12 bytes for each entry and 20 for each
/// row: 104 for a row of 7.
struct MultiplyAdd {
  KOKKOS_FUNCTION double term(int k) const { return A.values(k) * x(A.columns(k)); }
  KOKKOS_FUNCTION void store(int i, double sum) const { y(i) = a * sum + (b == 0 ? 0 : b * z(i)); }

  /// One thread takes a row. A GPU's cache turns the threads' strided reads into whole lines, and
  /// the loads of a batch are issued together, so that their latencies overlap.
  KOKKOS_FUNCTION void operator()(int i) const {
    constexpr int batch = config::has_gpu ? terms_per_thread : 1;
    const int end = A.end(i);
    double sum = 0;
    for (int first = A.begin(i); first < end; first += batch) {
      for (int m = 0; m < batch; ++m) {
        const double product = term(first + m < end ? first + m : first);
        sum += first + m < end ? product : 0;
      }
    }
    store(i, sum);
  }

  /// Rows longer than a batch overflow that cache. So here a team's entries pass through shared
  /// memory in chunks, and neighbouring threads read neighbouring entries.
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int threads = team.team_size();
    const int chunk = terms_per_thread * threads;
    const ScratchView<double*> terms(team.team_scratch(0), chunk);
    const auto start_of = [&](int row) { return A.begin(row < A.rows ? row : A.rows); };
    const int first_row = team.league_rank() * threads;
    const int i = first_row + team.team_rank();
    const int begin = start_of(i);
    const int end = start_of(i + 1);
    const int last = start_of(first_row + threads);

    double sum = 0;
    for (int first = start_of(first_row), count = 0; first < last; first += count) {
      count = last - first < chunk ? last - first : chunk;
      for (int n = 0; n < terms_per_thread; ++n) {
        const int m = n * threads + team.team_rank();
        terms(m) = term(first + (m < count ? m : 0));
      }
      team.team_barrier();
      const int stop = end - first < count ? end - first : count;
      for (int m = begin > first ? begin - first : 0; m < stop; ++m) sum += terms(m);
      team.team_barrier();
    }
    if (i < A.rows) store(i, sum);
  }

  CsrView A;
  double a, b;
  View<const double> x, z;
  View<double> y;
};

void multiply_add(double a, const Matrix& A, const ConstVector& x, double b, const ConstVector& z,
                  const Vector& y) {
  const MultiplyAdd rows{CsrView(A), a, b, view(A.halo->extend(A.space, x)), view(z), view(y)};
  if (!A.space.gpu_kernels || mean_row_is_within(A, terms_per_thread))
    return device::parallel_for("sparse::multiply", range(A.space, A.rows.owned()), rows);
  const TeamShape shape = product_team(limits());
  device::parallel_for("sparse::multiply",
                       teams(A.space, divide_up(A.rows.owned(), shape.threads), shape), rows);
}

}  // namespace kernels

void multiply(double a, const Matrix& A, const ConstVector& x, double b, const Vector& y) {
  if (!has_short_rows(A)) return multiply_by_library(a, A, x, b, y);
  kernels::multiply_add(a, A, x, b, y, y);
}

void residual(const Matrix& A, const ConstVector& x, const ConstVector& b, const Vector& r) {
  if (has_short_rows(A)) return kernels::multiply_add(-1, A, x, 1, b, r);
  copy(A.space, b, r);
  multiply_by_library(-1, A, x, 1, r);
}

void multiply_by_library(double a, const Matrix& A, const ConstVector& x, double b,
                         const Vector& y) {
  const ConstVector extended = A.halo->extend(A.space, x);
  if (A.values.size() == 0) return axpby(A.space, 0, y, b, y);
  const KokkosSparse::CrsMatrix<double, int, Device, Unmanaged, int> local(
      "flow3d::Matrix", A.rows.owned(), A.halo->owned_and_ghosts(),
      static_cast<int>(A.values.size()), view(A.values), view(A.offsets), view(A.columns));
  call_library("KokkosSparse::spmv", A.space, [&](const auto&... on) {
    KokkosSparse::spmv(on..., "N", a, local, view(extended), b, view(y));
  });
}

double scaled_residual(const Matrix& A, const ConstVector& x, const ConstVector& b, const Vector& r,
                       Arena& arena) {
  constexpr double rounding = 8 * std::numeric_limits<double>::epsilon();
  const CsrView a(A);
  const Vector scaled_r = arena.take<double>("sparse::scaled_r", r.size());
  const Vector scaled_b = arena.take<double>("sparse::scaled_b", r.size());
  const auto xs = view(A.halo->extend(A.space, x));
  const auto bs = view(b);
  const auto rs = view(r);
  const auto scaled_rs = view(scaled_r);
  const auto scaled_bs = view(scaled_b);
  device::parallel_for(
      "sparse::scaled_residual", range(A.space, a.rows), KOKKOS_LAMBDA(int i) {
        double size = 0;
        double terms = std::fabs(bs(i));
        for (int k = a.begin(i); k < a.end(i); ++k) {
          size += std::fabs(a.values(k));
          terms += std::fabs(a.values(k) * xs(a.columns(k)));
        }
        if (std::fabs(rs(i)) <= rounding * terms) rs(i) = 0;
        scaled_rs(i) = rs(i) / size;
        scaled_bs(i) = bs(i) / size;
      });

  // Divide by the largest scaled |b_i|, so that the squares do not overflow.
  const double unit = 1 / extremes(A.space, A.comm(), scaled_b).magnitude();
  const Sums<2> squares = sum_over_ranks<2>(
      "sparse::scaled_norms", A.space, A.comm(), a.rows, arena,
      KOKKOS_LAMBDA(int i, Sums<2>& sums) {
        sums[0] += (unit * scaled_rs(i)) * (unit * scaled_rs(i));
        sums[1] += (unit * scaled_bs(i)) * (unit * scaled_bs(i));
      });
  return std::sqrt(squares[0] / squares[1]);
}

void diagonal(const Matrix& A, const Vector& d) {
  const CsrView a(A);
  const auto ds = view(d);
  device::parallel_for(
      "sparse::diagonal", range(A.space, a.rows), KOKKOS_LAMBDA(int i) {
        ds(i) = 0;
        for (int k = a.begin(i); k < a.end(i); ++k) {
          if (a.columns(k) == i) ds(i) = a.values(k);
        }
      });
}

void absolute_row_sums(const Matrix& A, const Vector& s) {
  const CsrView a(A);
  const auto sums = view(s);
  device::parallel_for(
      "sparse::absolute_row_sums", range(A.space, a.rows), KOKKOS_LAMBDA(int i) {
        double sum = 0;
        for (int k = a.begin(i); k < a.end(i); ++k) sum += std::fabs(a.values(k));
        sums(i) = sum;
      });
}

}  // namespace flow3d
