#pragma once

#include "bench/bandwidth.hpp"
#include "bench/timing.hpp"
#include "output/report.hpp"

namespace flow3d::bench {

struct Results {
  Report machine;
  Throughput copy;
  std::vector<Timing> solvers;
  std::vector<Timing> sweep;
  std::vector<Throughput> kernels;
};

/// The first is flow3d's, and the others are its peers on the same problem.
void log_timings(const std::vector<Timing>& timings);
void log_kernels(const std::vector<Throughput>& kernels, const Throughput& copy);

void write_json(const std::filesystem::path& path, const Results& results);

}  // namespace flow3d::bench
