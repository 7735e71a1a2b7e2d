// device_arrays PREFIX
//
// Times setup and solve on arrays that are on the GPU already. It reads PREFIX_A.mtx and
// PREFIX_b.mtx as --dump-system writes them: row by row, and without comments.

#include <cuda_runtime_api.h>
#include <flow3d/solver.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

namespace {

struct System {
  std::vector<int> offsets, columns;
  std::vector<double> values, b;
};

System read_system(const std::string& prefix) {
  std::ifstream matrix(prefix + "_A.mtx");
  std::ifstream right_side(prefix + "_b.mtx");
  std::string skipped;
  int rows = 0;
  int entries = 0;
  std::getline(matrix, skipped) >> rows >> skipped >> entries;
  std::getline(right_side, skipped) >> skipped >> skipped;

  System system{std::vector<int>(rows + 1), std::vector<int>(entries), std::vector<double>(entries),
                std::vector<double>(rows)};
  for (int k = 0, row = 0; k < entries && matrix >> row >> system.columns[k] >> system.values[k];) {
    --system.columns[k];
    system.offsets.at(row) = ++k;
  }
  for (double& value : system.b) right_side >> value;
  if (!matrix || !right_side) throw std::runtime_error("cannot read the system " + prefix);
  return system;
}

/// The memory is held until the program ends.
template <class T>
flow3d::Span<T> copy_to_gpu(const std::vector<T>& host) {
  const std::size_t bytes = host.size() * sizeof(T);
  void* device = nullptr;
  if (cudaMalloc(&device, bytes) != cudaSuccess ||
      cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice) != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(cudaGetLastError()));
  }
  return flow3d::on_device(static_cast<T*>(device), host.size());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("give the prefix of a dumped system");
  const System system = read_system(argv[1]);
  const flow3d::Span<double> b = copy_to_gpu(system.b);
  const flow3d::Span<double> x = copy_to_gpu(system.b);
  flow3d::Solver solver(
      {copy_to_gpu(system.offsets), copy_to_gpu(system.columns), copy_to_gpu(system.values)});

  // The first run also loads kernels and allocates.
  flow3d::SolveResult result;
  std::vector<double> times;
  for (int run = 0; run < 6; ++run) {
    const auto start = std::chrono::steady_clock::now();
    solver.setup();
    result = solver.solve(b, x);
    const auto end = std::chrono::steady_clock::now();
    times.push_back(std::chrono::duration<double, std::milli>(end - start).count());
  }
  std::sort(times.begin() + 1, times.end());

  std::cout << solver.explanation() << to_string(result.reason) << " in " << result.iterations
            << " iterations, to " << result.residual << "\nsetup + solve: " << times[0]
            << " ms at first, and then a median of " << times[3] << " ms\n";
  return result.converged() ? 0 : 3;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
