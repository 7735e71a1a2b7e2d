// -x'' = 1 on 1000 points, with x = 0 beyond both ends. In a GPU build, flow3d solves it there.

#include <flow3d/solver.hpp>

#include <iostream>

int main() try {
  const int n = 1000;
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;
  for (int i = 0; i < n; ++i) {
    for (int j = std::max(i - 1, 0); j <= std::min(i + 1, n - 1); ++j) {
      columns.push_back(j);
      values.push_back(i == j ? 2 : -1);
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }
  const std::vector<double> b(n, 1.0);
  std::vector<double> x(n);

  using flow3d::on_host;
  flow3d::Solver solver({on_host(offsets), on_host(columns), on_host(values)});
  solver.setup();
  const flow3d::SolveResult result = solver.solve(on_host(b), on_host(x));

  std::cout << solver.explanation() << to_string(result.reason) << " in " << result.iterations
            << " iterations; x[0] = " << x[0] << '\n';  // 500
  return result.converged() ? 0 : 3;
} catch (const flow3d::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
