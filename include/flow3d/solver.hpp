#pragma once

// flow3d's sparse solver, for any C++17 compiler. docs/library.md is its manual.

#include <flow3d/types.hpp>
#include <mpi.h>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace flow3d {

/// Whether this build of flow3d computes on a GPU. If not, its device is the host.
bool uses_gpu();

enum class Memory { host, device };

/// An array of the caller's, and where it is.
template <class T>
struct Span {
  T* data = nullptr;
  std::size_t size = 0;
  Memory memory = Memory::host;

  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  operator Span<U>() const {
    return {data, size, memory};
  }
};

template <class T>
Span<T> on_host(T* data, std::size_t size) {
  return {data, size, Memory::host};
}

/// For a std::vector or the like. It refuses a temporary.
template <class Container>
auto on_host(Container& values) {
  return on_host(values.data(), values.size());
}
template <class Container>
void on_host(const Container&& values) = delete;

template <class T>
Span<T> on_device(T* data, std::size_t size) {
  return {data, size, Memory::device};
}

/// A span of 32-bit or 64-bit integers.
struct Indices {
  template <class T>
  Indices(Span<T> span) : data(span.data), size(span.size), memory(span.memory), bytes(sizeof(T)) {
    static_assert(std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                  "offsets and columns must be integers of 32 or 64 bits");
  }

  const void* data;
  std::size_t size;
  Memory memory;
  std::size_t bytes;
};

/// One rank's rows of a square matrix. Rank 0 has the first rows, rank 1 the next, and so on.
/// Row i has the entries from offsets[i] up to offsets[i + 1]. Columns are global.
struct Csr {
  Indices offsets;
  Indices columns;
  Span<const double> values;
  int first_index = 0;  ///< What offsets and columns count from: 0, or 1 as in Fortran.
};

/// A cudaStream_t.
struct Stream {
  void* handle = nullptr;
};

/// Solves A x = b. All but `explanation`, `is_symmetric` and moves is collective. What is refused
/// throws an Error, on every rank; a solve that does not converge is a result.
class Solver {
 public:
  /// Checks the pattern, and keeps referring to all three arrays. Only the values may change.
  explicit Solver(const Csr& A, const SolverOptions& options = {}, MPI_Comm comm = MPI_COMM_WORLD);
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// Copies `count` vectors that lie one after the other, such as the rigid-body modes of an
  /// elastic body. Call setup afterwards.
  void set_near_null_space(int count, Span<const double> vectors);

  /// Looks at the present values, chooses a method, and builds its preconditioner.
  void setup();

  /// Takes up changed values more cheaply, by keeping a multigrid's coarsening.
  void refresh();

  [[nodiscard]] SolveResult solve(Span<const double> b, Span<double> x, const Goal& goal = {});

  /// The same for `count` right-hand sides that lie one after the other, as do their solutions.
  [[nodiscard]] std::vector<SolveResult> solve(int count, Span<const double> b, Span<double> x,
                                               const Goal& goal = {});

  /// z = M^-1 r, for use in a Krylov method of the caller's. M^-1 is one cycle of the multigrid, or
  /// whichever preconditioner was chosen. Given a stream, the work takes its turn in that stream,
  /// and the host does not wait for it.
  void apply(Span<const double> r, Span<double> z, std::optional<Stream> stream = std::nullopt);

  /// Whether the last setup or refresh found the matrix symmetric.
  bool is_symmetric() const;

  /// In lines of text: what the matrix is like, the method and why, the datum of a singular
  /// system, and what to do about a solve that failed.
  std::string explanation() const;

  /// From fine to coarse. Empty unless the preconditioner is a multigrid.
  std::vector<LevelSize> levels() const;

 private:
  class State;
  std::shared_ptr<State> state() const;

  std::weak_ptr<State> state_;  ///< It ends early if MPI or Kokkos does.
};

}  // namespace flow3d
