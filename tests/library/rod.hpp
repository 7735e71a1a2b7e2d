#pragma once

// What the tests of the public library share.

#include <flow3d/solver.hpp>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace flow3d::test {

inline int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

inline int ranks_in(MPI_Comm comm) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  return ranks;
}

/// -k x'' = 1 on n points. With three ranks or more, rank 1 has none.
template <class Offset = int, class Column = int>
struct Rod {
  explicit Rod(int points, MPI_Comm comm = MPI_COMM_WORLD) : n(points) {
    const auto start = [&](int rank) {
      return n * (rank == 1 && ranks_in(comm) > 2 ? 2 : rank) / ranks_in(comm);
    };
    first = start(rank_in(comm));
    for (int i = first; i < start(rank_in(comm) + 1); ++i) {
      for (int j = std::max(i - 1, 0); j <= std::min(i + 1, n - 1); ++j) {
        columns.push_back(j);
        values.push_back(i == j ? 2 : -1);
      }
      offsets.push_back(columns.size());
      b.push_back(1);
      x.push_back(0);
    }
  }

  Csr csr() const { return {on_host(offsets), on_host(columns), on_host(values)}; }

  SolveResult expect_solved_by(Solver& solver, double k = 1, Start start = Start::from_zero) {
    const SolveResult result = solver.solve(on_host(b), on_host(x), {1e-8, start});
    EXPECT_TRUE(result.converged()) << solver.explanation();
    double error = 0;
    for (int i = first; i < first + static_cast<int>(x.size()); ++i) {
      error = std::max(error, std::abs(x[i - first] - (i + 1.0) * (n - i) / (2 * k)));
    }
    EXPECT_LT(error, 1e-7 * n * n);
    return result;
  }

  int n, first;
  std::vector<Offset> offsets{0};
  std::vector<Column> columns;
  std::vector<double> values, b, x;
};

inline std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::bad_input);
    return error.what();
  }
  return "nothing was thrown";
}

inline bool is_last_rank() { return rank_in(MPI_COMM_WORLD) + 1 == ranks_in(MPI_COMM_WORLD); }

}  // namespace flow3d::test
