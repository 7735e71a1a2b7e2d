#include <stdexcept>

#include "solvers/krylov/krylov.hpp"

namespace flow3d {
namespace {

std::unique_ptr<Preconditioner> make_preconditioner(const Matrix& A, Preconditioning kind) {
  switch (kind) {
    case Preconditioning::none: return make_identity();
    case Preconditioning::jacobi: return make_jacobi(A);
    case Preconditioning::chebyshev: return make_chebyshev(A);
    case Preconditioning::ilu: return make_ilu(A);
    default: throw std::logic_error("the kokkos solver was given settings that were not adapted");
  }
}

class KokkosIteration final : public Iteration {
 public:
  KokkosIteration(const Matrix& A, const SolverSettings& settings)
      : A_(A),
        method_(settings.method),
        restart_(settings.restart),
        M_(make_preconditioner(A, settings.preconditioner)),
        work_(A.rows.owned()) {}

  void setup() override { M_->setup(); }

  Attempt solve(const ConstVector& b, const Vector& x, Stop stop) override {
    if (method_ == Method::cg) return cg(A_, *M_, b, x, stop, work_);
    if (method_ == Method::bicgstab) return bicgstab(A_, *M_, b, x, stop, work_);
    return gmres(A_, *M_, b, x, stop, work_, {restart_, method_ == Method::fgmres});
  }

 private:
  Matrix A_;
  Method method_;
  int restart_;
  std::unique_ptr<Preconditioner> M_;
  Workspace work_;
};

}  // namespace

std::unique_ptr<Iteration> make_kokkos_iteration(const Matrix& A, const SolverSettings& settings) {
  return std::make_unique<KokkosIteration>(A, settings);
}

}  // namespace flow3d
