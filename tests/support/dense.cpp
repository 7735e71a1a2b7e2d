#include "support/dense.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "runtime/collective.hpp"

namespace flow3d::test {
namespace {

void add_across_ranks(Values& values) {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);
}

template <class T>
int count(const std::vector<T>& items) {
  return static_cast<int>(items.size());
}

}  // namespace

Distribution uneven(int total) {
  const int ranks = size_of(MPI_COMM_WORLD);
  const int rank = rank_of(MPI_COMM_WORLD);
  std::vector<int> shares(ranks + 1);
  for (int r = 0; r < ranks; ++r) shares[r + 1] = shares[r] + (r == 1 && ranks > 2 ? 0 : r + 2);
  return distribute(MPI_COMM_WORLD, total * shares[rank + 1] / shares[ranks] -
                                        total * shares[rank] / shares[ranks]);
}

Values random_values(int size, unsigned seed) {
  std::mt19937 engine(seed);
  Values values(size);
  for (double& value : values) value = std::uniform_real_distribution<>(-1, 1)(engine);
  return values;
}

Dense random_sparse(int rows, int columns, double density, unsigned seed) {
  Dense A;
  for (int i = 0; i < rows; ++i) {
    A.push_back(random_values(columns, 1000 * seed + i));
    for (double& value : A.back()) value = std::abs(value) < density ? value / density : 0;
  }
  return A;
}

Dense diffusion(int n, double wind) {
  const int cells = n * n;
  const Values exponent = random_values(cells, 7);
  Dense A(cells, Values(cells));
  const auto connect = [&](int i, int j) {
    const double t = std::pow(10, (exponent[i] + exponent[j]) / 2);
    A[i][i] += t + wind;
    A[j][i] -= t + wind;
    A[j][j] += t;
    A[i][j] -= t;
  };
  for (int i = 0; i < cells; ++i) {
    if (i % n + 1 < n) connect(i, i + 1);
    if (i / n + 1 < n) connect(i, i + n);
    if (i % n == 0 || i % n == n - 1 || i / n == 0 || i / n == n - 1) A[i][i] += 1 + 2 * wind;
  }
  return A;
}

Dense transposed(const Dense& A) {
  Dense T(A[0].size(), Values(A.size()));
  for (int i = 0; i < count(A); ++i) {
    for (int j = 0; j < count(T); ++j) T[j][i] = A[i][j];
  }
  return T;
}

Values times(const Dense& A, const Values& x) {
  Values y;
  for (const Values& row : A)
    y.push_back(std::inner_product(row.begin(), row.end(), x.begin(), 0.0));
  return y;
}

Dense times(const Dense& A, const Dense& B) {
  const Dense columns = transposed(B);
  Dense C;
  for (const Values& row : A) C.push_back(times(columns, row));
  return C;
}

double largest_difference(const Values& a, const Values& b) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (a.size() != b.size()) return infinity;
  double largest = 0;
  for (int i = 0; i < count(a); ++i) {
    if (std::isnan(a[i] - b[i])) return infinity;
    largest = std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

double largest_difference(const Dense& A, const Dense& B) {
  if (A.size() != B.size()) return std::numeric_limits<double>::infinity();
  double largest = 0;
  for (int i = 0; i < count(A); ++i) {
    largest = std::max(largest, largest_difference(A[i], B[i]));
  }
  return largest;
}

Matrix distributed(const Dense& A) {
  const Distribution rows = uneven(count(A));
  std::vector<Entry> entries;
  for (GlobalIndex i = rows.first(); rows.owns(i); ++i) {
    for (int j = 0; j < count(A[i]); ++j) {
      if (A[i][j] != 0) entries.push_back({i, j, A[i][j]});
    }
  }
  return make_matrix(space, rows, uneven(count(A[0])), entries);
}

Vector distributed(const Values& x) {
  const Distribution rows = uneven(count(x));
  const auto first = x.begin() + rows.first();
  return to_device("test", Values(first, first + rows.owned()));
}

Dense gathered(const Matrix& A) {
  Dense whole(A.rows.total(), Values(A.halo->distribution().total()));
  for (const Entry& entry : entries_of(A)) whole[entry.row][entry.column] += entry.value;
  for (Values& row : whole) add_across_ranks(row);
  return whole;
}

Values gathered(const Distribution& rows, const ConstVector& x) {
  Values whole(rows.total());
  const Values own = to_host(x.slice(0, rows.owned()));
  std::copy(own.begin(), own.end(), whole.begin() + rows.first());
  add_across_ranks(whole);
  return whole;
}

}  // namespace flow3d::test
