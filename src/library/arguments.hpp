#pragma once

// What a caller gives the public Solver: the checks on it, and the callback.

#include <flow3d/solver.hpp>

#include <exception>

#include "runtime/collective.hpp"
#include "sparse/distribution.hpp"

namespace flow3d::library {

inline std::size_t bytes_of(Span<const double> span) { return span.size * sizeof(double); }

// These three throw on this rank alone.
void check_arrays(const Csr& A);
void check_vectors(const char* name, const Distribution& rows, int count, Span<const double> span);
void check_apart(const char* in, Span<const double> b, const char* out, Span<const double> x);

/// Ranks that chose differently would wait for each other for ever. Collective.
void check_agreement(MPI_Comm comm, const char* what, std::vector<double> choices);

/// The caller's callback, made collective: if it stops or throws on one rank, all stop.
class SharedCallback {
 public:
  Callback on(MPI_Comm comm, const Callback& callback) {
    if (!callback) return nullptr;
    return [this, comm, &callback](int iteration, double residual) {
      try {
        stopped_ = stopped_ || !callback(iteration, residual);
      } catch (...) {
        thrown_ = std::current_exception();
      }
      stopped_ = global_max(comm, stopped_ || thrown_ ? 1 : 0) == 1;
      return !stopped_;
    };
  }

  /// Before the next right-hand side. After an exception, that one stops at its first iteration.
  void resume() { stopped_ = thrown_ != nullptr; }

  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  bool stopped_ = false;
  std::exception_ptr thrown_;
};

}  // namespace flow3d::library
