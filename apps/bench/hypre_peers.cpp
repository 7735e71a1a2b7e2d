
#include "bench/hypre_peers.hpp"

#include <HYPRE_struct_ls.h>
#include <fmt/format.h>

#include "solvers/hypre/library.hpp"
#include "solvers/hypre/parcsr.hpp"

namespace flow3d::bench {
namespace {

using hypre::Owner;
using Corner = std::array<HYPRE_Int, 3>;

template <class Handle, class Create, class... Arguments>
Owner<Handle> create(Create make, HYPRE_Int (*destroy)(Handle), Arguments... arguments) {
  Handle handle = nullptr;
  make(arguments..., &handle);
  return {handle, destroy};
}

/// Poisson's equation in hypre's structured interface. Being symmetric, it stores the centre and
/// the three arms that point down.
struct StructuredPoisson {
  explicit StructuredPoisson(const Problem& problem) : comm(problem.A.comm()) {
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis] = problem.piece.first[axis];
      upper[axis] = lower[axis] + problem.piece.size[axis] - 1;
    }
    grid = create(HYPRE_StructGridCreate, HYPRE_StructGridDestroy, comm, 3);
    HYPRE_StructGridSetExtents(grid.get(), lower.data(), upper.data());
    HYPRE_StructGridAssemble(grid.get());

    stencil = create(HYPRE_StructStencilCreate, HYPRE_StructStencilDestroy, 3, 4);
    for (int arm = 0; arm < 4; ++arm) {
      Corner offset{};
      if (arm < 3) offset[arm] = -1;
      HYPRE_StructStencilSetElement(stencil.get(), arm, offset.data());
    }
    A = create(HYPRE_StructMatrixCreate, HYPRE_StructMatrixDestroy, comm, grid.get(),
               stencil.get());
    HYPRE_StructMatrixSetSymmetric(A.get(), 1);
    HYPRE_StructMatrixInitialize(A.get());
    for (int arm = 0; arm < 4; ++arm) {
      set_arm(arm, upper, filled(space, "bench::arm", problem.b.size(), arm < 3 ? -1 : 6));
      if (arm == 3 || lower[arm] > 0) continue;
      Corner face = upper;
      face[arm] = 0;
      set_arm(arm, face, filled(space, "bench::arm", problem.b.size(), 0));
    }
    HYPRE_StructMatrixAssemble(A.get());

    for (Owner<HYPRE_StructVector>* vector : {&b, &x}) {
      *vector = create(HYPRE_StructVectorCreate, HYPRE_StructVectorDestroy, comm, grid.get());
      HYPRE_StructVectorInitialize(vector->get());
      HYPRE_StructVectorSetBoxValues(vector->get(), lower.data(), upper.data(), problem.b.data());
      HYPRE_StructVectorAssemble(vector->get());
    }
    hypre::check(comm, "assemble a structured matrix");
  }

  void set_arm(HYPRE_Int arm, Corner last, const Vector& values) {
    device::fence();
    HYPRE_StructMatrixSetBoxValues(A.get(), lower.data(), last.data(), 1, &arm, values.data());
    device::fence();
  }

  MPI_Comm comm;
  Corner lower{}, upper{};
  Owner<HYPRE_StructGrid> grid{nullptr, nullptr};
  Owner<HYPRE_StructStencil> stencil{nullptr, nullptr};
  Owner<HYPRE_StructMatrix> A{nullptr, nullptr};
  Owner<HYPRE_StructVector> b{nullptr, nullptr}, x{nullptr, nullptr};
};

struct PfmgOptions {
  int relaxation;  ///< 1 is weighted Jacobi, and 2 red-black Gauss-Seidel.
  int product;     ///< 0 is Galerkin's, and 1 keeps 7 points.
  int skip;        ///< Leaves out the relaxation of some levels.
};

Timing time_options(const Problem& problem, StructuredPoisson& system, PfmgOptions options,
                    int runs) {
  Owner<HYPRE_StructSolver> pfmg{nullptr, nullptr};
  Owner<HYPRE_StructSolver> cg{nullptr, nullptr};
  const auto setup = [&] {
    cg = create(HYPRE_StructPCGCreate, HYPRE_StructPCGDestroy, system.comm);
    pfmg = create(HYPRE_StructPFMGCreate, HYPRE_StructPFMGDestroy, system.comm);
    HYPRE_StructPFMGSetMaxIter(pfmg.get(), 1);
    HYPRE_StructPFMGSetTol(pfmg.get(), 0);
    HYPRE_StructPFMGSetZeroGuess(pfmg.get());
    HYPRE_StructPFMGSetRelaxType(pfmg.get(), options.relaxation);
    HYPRE_StructPFMGSetRAPType(pfmg.get(), options.product);
    HYPRE_StructPFMGSetSkipRelax(pfmg.get(), options.skip);
    HYPRE_StructPCGSetTol(cg.get(), tolerance);
    HYPRE_StructPCGSetTwoNorm(cg.get(), 1);
    HYPRE_StructPCGSetMaxIter(cg.get(), 200);
    HYPRE_StructPCGSetPrecond(cg.get(), HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg.get());
    HYPRE_StructPCGSetup(cg.get(), system.A.get(), system.b.get(), system.x.get());
  };
  const auto solve = [&](const Vector& x) {
    HYPRE_StructVectorSetConstantValues(system.x.get(), 0);
    HYPRE_StructPCGSolve(cg.get(), system.A.get(), system.b.get(), system.x.get());
    HYPRE_StructVectorGetBoxValues(system.x.get(), system.lower.data(), system.upper.data(),
                                   x.data());
    HYPRE_Int iterations = 0;
    HYPRE_StructPCGGetNumIterations(cg.get(), &iterations);
    hypre::check(system.comm, "solve with PFMG");
    return static_cast<int>(iterations);
  };
  const std::string settings = fmt::format("cg with PFMG (relaxation {}, RAP type {}, skip {})",
                                           options.relaxation, options.product, options.skip);
  return time_solver(problem, {"hypre-pfmg", settings, setup, solve, {}}, runs);
}

}  // namespace

Timing time_pfmg(const Problem& poisson, int runs) {
  hypre::start();
  StructuredPoisson system(poisson);
  std::vector<Timing> timings;
  for (const PfmgOptions options : {PfmgOptions{1, 0, 1}, {1, 1, 1}, {2, 1, 1}, {2, 1, 0}}) {
    timings.push_back(time_options(poisson, system, options, runs));
  }
  return *std::min_element(timings.begin(), timings.end(), [](const Timing& a, const Timing& b) {
    return std::pair(!a.converged(), a.total()) < std::pair(!b.converged(), b.total());
  });
}

std::function<void()> hypre_product(const Matrix& A) {
  const auto matrix = std::make_shared<hypre::ParMatrix>(A);
  const auto x = std::make_shared<hypre::ParVector>(A.rows);
  const auto y = std::make_shared<hypre::ParVector>(A.rows);
  fill(space, x->values(), 1);
  return [=] { HYPRE_ParCSRMatrixMatvec(1, matrix->get(), x->get(), 0, y->get()); };
}

}  // namespace flow3d::bench
