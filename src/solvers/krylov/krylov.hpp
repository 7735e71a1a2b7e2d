#pragma once

// Preconditioned Krylov methods. Each starts from x = 0, and tests the unpreconditioned residual.

#include <map>

#include "solvers/iteration.hpp"
#include "solvers/preconditioners/preconditioner.hpp"

namespace flow3d {

/// Numbered work vectors. Each is allocated when first asked for, and kept for the next solve.
class Workspace {
 public:
  explicit Workspace(int rows) : rows_(rows) {}

  const Vector& operator[](int number) {
    return vectors_.try_emplace(number, "krylov::work", rows_).first->second;
  }

 private:
  int rows_;
  std::map<int, Vector> vectors_;
};

/// For symmetric positive definite A and M.
Attempt cg(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x, Stop stop,
           Workspace& work);

Attempt bicgstab(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                 Stop stop, Workspace& work);

struct GmresOptions {
  int restart;
  bool flexible;  ///< Lets M change from one iteration to the next, for twice the memory.
};

Attempt gmres(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x, Stop stop,
              Workspace& work, GmresOptions options);

}  // namespace flow3d
