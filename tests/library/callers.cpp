// flow3d-callers NAME
//
// Programs that start and end MPI, Kokkos and hypre in different ways around the library. Each
// prints nothing unless it fails.

#include <flow3d/kokkos.hpp>

#ifdef WITH_HYPRE
#include <HYPRE_utilities.h>
#include <_hypre_utilities.h>
#endif

#include <iostream>
#include <map>

namespace callers {

using flow3d::on_host;
using flow3d::Solver;

#ifdef WITH_HYPRE
const flow3d::SolverOptions options{flow3d::Backend::hypre};
#else
const flow3d::SolverOptions options;
#endif

void require(bool holds, const std::string& claim) {
  if (!holds) throw std::logic_error("it is not so that " + claim);
}

template <class Work>
void require_refusal(const std::string& words, const Work& work) {
  std::string message;
  try {
    work();
  } catch (const flow3d::Error& error) {
    message = error.what();
  }
  require(message.find(words) != std::string::npos, "'" + message + "' says '" + words + "'");
}

/// Each rank's own system, whose solution is (1, 1).
struct Pair {
  explicit Pair(const flow3d::SolverOptions& chosen = options)
      : solver({on_host(offsets), on_host(columns), on_host(values)}, chosen, MPI_COMM_SELF) {
    solver.setup();
  }

  void solve() {
    const std::vector<double> b{1, 1};
    std::vector<double> x(2);
    require(solver.solve(on_host(b), on_host(x)).converged() && std::abs(x[1] - 1) < 1e-7,
            "the pair is solved");
  }

  std::vector<int> offsets{0, 2, 4}, columns{0, 1, 0, 1};
  std::vector<double> values{2, -1, -1, 2};
  Solver solver;
};

std::unique_ptr<Pair> outlives_main;

void start_nothing() {
  Pair().solve();
  Pair(flow3d::SolverOptions{}).solve();
  outlives_main = std::make_unique<Pair>();
  outlives_main->solve();
}

void finalise_mpi_early() {
  MPI_Init(nullptr, nullptr);
  Pair pair;
  pair.solve();
  MPI_Finalize();
  require_refusal("has outlived MPI_Finalize", [&] { pair.solve(); });
  require_refusal("after MPI_Finalize", [] { Pair(); });
}

/// The others wait for that rank, and only the launcher can end them.
void throw_on_one_rank() {
  Pair pair;
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) throw std::runtime_error("rank 1 gives up");
  MPI_Barrier(MPI_COMM_WORLD);
}

using Space = Kokkos::DefaultExecutionSpace;
using Matrix = KokkosSparse::CrsMatrix<double, int, Space, void, std::size_t>;
using Vector = Kokkos::View<double*, Space>;

/// Each row has 2 on the diagonal, and -1 in the next column, round a ring.
Matrix ring(int n) {
  const Kokkos::View<std::size_t*, Space> offsets("offsets", n + 1);
  const Kokkos::View<int*, Space> columns("columns", 2 * n);
  const Vector values("values", 2 * n);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) {
        const int own = i + 1 < n ? 2 * i : 2 * i + 1;
        offsets(i + 1) = 2 * (i + 1);
        columns(own) = i;
        values(own) = 2;
        columns(own ^ 1) = (i + 1) % n;
        values(own ^ 1) = -1;
      });
  return {"ring", n, n, values.size(), values, offsets, columns};
}

/// On a GPU this returns long before it is done.
void fill_slowly(const Space& space, const Vector& b, double value) {
  const int turns = flow3d::uses_gpu() ? 200'000 : 1;
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(space, 0, b.size()), KOKKOS_LAMBDA(int i) {
        double sum = 0;
        for (int turn = 0; turn < turns; ++turn) sum = value + sum * 1e-30;
        b(i) = sum;
      });
}

double last_of(const Vector& x) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x)(x.size() - 1);
}

void solve_with_views(const Space& space) {
  const int n = 3000;
  const Matrix A = ring(n);
  const Vector b("b", n);
  const Vector x("x", n);
  const flow3d::Csr csr = flow3d::csr_of(A);
  require(csr.values.data == A.values.data(), "the values are not copied");
  Solver solver(csr, {}, MPI_COMM_SELF);
  solver.setup();
  for (int value = 1; value <= 100; ++value) {
    fill_slowly(space, b, value);
    require(solver.solve(flow3d::span_of(b), flow3d::span_of(x)).converged() &&
                std::abs(last_of(x) - value) < 1e-4,
            "the solve waits for b");
  }

  Kokkos::deep_copy(Kokkos::subview(A.values, 0), 3.0);
  require_refusal("call refresh()",
                  [&] { return solver.solve(flow3d::span_of(b), flow3d::span_of(x)); });

  const Kokkos::View<double**, Kokkos::LayoutRight, Space> table("table", n, 2);
  require_refusal("has gaps", [&] { flow3d::span_of(Kokkos::subview(table, Kokkos::ALL, 0)); });
  if (!flow3d::uses_gpu()) return;
  require_refusal("b is given as host memory, but is on the GPU",
                  [&] { return solver.solve(on_host(b.data(), n), flow3d::span_of(x)); });
}

void own_kokkos() {
  MPI_Init(nullptr, nullptr);
  Kokkos::initialize();
#ifdef KOKKOS_ENABLE_CUDA
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  solve_with_views(Space(stream));
#else
  solve_with_views(Space());
#endif
  Pair pair;
  int ended = 0;
  MPI_Finalized(&ended);
  require(Kokkos::is_initialized() && ended == 0, "Kokkos and MPI still run");
  Kokkos::finalize();
  MPI_Finalize();
}

#ifdef WITH_HYPRE
void own_hypre() {
  MPI_Init(nullptr, nullptr);
#if HYPRE_RELEASE_NUMBER >= 22900
  HYPRE_Initialize();
#else
  HYPRE_Init();
#endif
  HYPRE_SetMemoryLocation(HYPRE_MEMORY_HOST);
  HYPRE_SetExecutionPolicy(HYPRE_EXEC_HOST);
  hypre_error(HYPRE_ERROR_GENERIC);

  Pair().solve();
  Pair pair;
  pair.solve();

  HYPRE_MemoryLocation memory = HYPRE_MEMORY_DEVICE;
  HYPRE_GetMemoryLocation(&memory);
  require(memory == HYPRE_MEMORY_HOST, "hypre keeps its memory location");
  require(HYPRE_GetError() == HYPRE_ERROR_GENERIC, "hypre keeps its error flag");
  HYPRE_ClearAllErrors();
  HYPRE_Finalize();
  pair.solve();
  MPI_Finalize();
}
#endif

}  // namespace callers

int main(int argc, char** argv) try {
  using namespace callers;
  const std::map<std::string, void (*)()> programs{{"start-nothing", start_nothing},
                                                   {"finalise-mpi-early", finalise_mpi_early},
                                                   {"throw-on-one-rank", throw_on_one_rank},
#ifdef WITH_HYPRE
                                                   {"own-hypre", own_hypre},
#endif
                                                   {"own-kokkos", own_kokkos}};
  programs.at(argv[argc - 1])();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 7;
}
