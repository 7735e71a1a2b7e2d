
#include "bench/bandwidth.hpp"

#include "bench/hypre_peers.hpp"
#include "bench/timing.hpp"
#include "core/config.hpp"
#include "flow/assembly.hpp"
#include "runtime/collective.hpp"

namespace flow3d::bench {
namespace {

template <class... T>
double bytes_of(const Array<T>&... arrays) {
  return global_sum(MPI_COMM_WORLD, static_cast<double>(((arrays.size() * sizeof(T)) + ...)));
}

double seconds_each(const std::function<void()>& kernel) {
  constexpr int runs = 5;
  constexpr int calls = config::has_gpu ? 20 : 2;
  kernel();
  std::vector<double> seconds(runs);
  for (double& each : seconds) {
    each = seconds_for([&] {
             for (int call = 0; call < calls; ++call) kernel();
           }) /
           calls;
  }
  return median(seconds);
}

Throughput time_assembly(const Problem& problem) {
  const Model& model = problem.model;
  const std::size_t cells = model.halo().owned_and_ghosts();
  const Vector pressure("bench::pressure", cells);
  axpby(space, 2000, model.gravity_potential, 0,
        pressure);  // Twice hydrostatic, so that water flows.
  const Step step{1000,
                  filled(space, "bench::old_pressure", cells, 1e7),
                  {},
                  filled(space, "bench::dirichlet", cells, NAN),
                  filled(space, "bench::withdrawal", cells, 0)};
  const LinearSystem system = make_linear_system(model, false);
  const Matrix& T = model.pattern.matrix;
  return {problem.name.text, "assembly",
          seconds_each([&] { assemble(model, step, pressure, system); }),
          bytes_of(T.offsets, T.columns, T.values, model.pore_volume, model.gravity_potential,
                   pressure, step.old_pressure, step.dirichlet_pressure, step.withdrawal,
                   system.jacobian.values, system.rhs, system.residual)};
}

/// What an exchange of these cells costs beside its messages: a kernel packs them, the host waits
/// for it, and a kernel takes up the ghosts.
Throughput time_halo(const Problem& problem, const char* name, const std::vector<int>& cells) {
  const Vector x = filled(space, "bench::x", problem.b.size(), M_PI);
  const Vector buffer("bench::halo", cells.size());
  const Array<int> exported = to_device("bench::exported", cells);
  const double seconds = seconds_each([&] {
    gather(space, x, exported, buffer);
    space.fence();
    gather(space, x, exported, buffer);
  });
  return {problem.name.text, name, seconds, 2 * bytes_of(exported, buffer, buffer)};
}

std::vector<int> cells_on_faces(const Piece& piece) {
  std::vector<int> cells;
  for (int axis = 0; axis < 3; ++axis) {
    for (const int layer : {0, piece.size[axis] - 1}) {
      Piece face = piece;
      face.first[axis] += layer;
      face.size[axis] = 1;
      for (int k = 0; k < product(face.size); ++k)
        cells.push_back(static_cast<int>(piece.index_of(face.cell_at(k))));
    }
  }
  return cells;
}

}  // namespace

Throughput time_copy() {
  const std::size_t count = config::has_gpu ? 1U << 27U : 1U << 25U;
  const Vector x = filled(space, "bench::source", count, M_PI);
  const Vector y("bench::copy", count);
  const auto by_library = [&] {
    device::copy_within(space, x.data(), y.data(), count * sizeof(double));
  };
  const auto by_kernel = [&] { copy(space, x, y); };
  return {"", "copy", std::min(seconds_each(by_library), seconds_each(by_kernel)), bytes_of(x, y)};
}

std::vector<Throughput> time_kernels(const Problem& problem, [[maybe_unused]] bool with_hypre) {
  const Matrix& A = problem.A;
  const Vector x = filled(space, "bench::x", problem.b.size(), M_PI);
  const Vector y("bench::y", x.size());
  const double bytes = bytes_of(A.offsets, A.columns, A.values, x, y);
  std::vector<Throughput> results;
  const auto time = [&](const char* kernel, const std::function<void()>& product) {
    results.push_back({problem.name.text, kernel, seconds_each(product), bytes});
  };
  time("SpMV of flow3d", [&] { multiply(A, x, y); });
  time("SpMV of Kokkos Kernels", [&] { multiply_by_library(1, A, x, 0, y); });
#if FLOW3D_HAS_HYPRE
  if (with_hypre) time("SpMV of hypre", hypre_product(A));
#endif
  if (!problem.name.renumbered && problem.name.family != Family::file)
    results.push_back(time_assembly(problem));
  if (problem.name.family == Family::poisson && !problem.name.renumbered && A.rows.ranks() == 1) {
    results.push_back(time_halo(problem, "halo of one cell", {0}));
    results.push_back(time_halo(problem, "halo of six faces", cells_on_faces(problem.piece)));
  }
  return results;
}

}  // namespace flow3d::bench
