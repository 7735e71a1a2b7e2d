// PETSc's preconditioner type "flow3d": one cycle of flow3d's multigrid.

#include <flow3d/solver.hpp>
#include <petsc/private/pcimpl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <sstream>

#include "refinement.hpp"

namespace {

static_assert(std::is_same_v<PetscScalar, double>, "flow3d needs a PETSc with real doubles");

using flow3d::on_host;

struct Context {
  std::array<char, 32> backend{"auto"}, preconditioner{"auto"};
  PetscInt block_size = 0;  ///< 0 leaves it to the matrix.

  // A copy of this rank's rows, to which the solver refers.
  std::vector<PetscInt> offsets, columns;
  std::vector<double> values;
  std::optional<flow3d::Solver> solver;
  int setups = 0, refreshes = 0;
};

Context& context_of(PC pc) { return *static_cast<Context*>(pc->data); }

MPI_Comm comm_of(PC pc) { return PetscObjectComm(reinterpret_cast<PetscObject>(pc)); }

template <class Work>
PetscErrorCode guarded(PC pc, const Work& work) try {
  work();
  return PetscErrorCode{};
} catch (const std::exception& error) {
  SETERRQ(comm_of(pc), PETSC_ERR_LIB, "flow3d: %s", error.what());
}

/// Copies this rank's rows. If the pattern is as it was, the arrays stay where they are.
PetscErrorCode copy_rows(Mat given, Context& context) {
  PetscFunctionBegin;
  Mat A = given;
  PetscBool is_csr = PETSC_FALSE;
  PetscCall(PetscObjectBaseTypeCompareAny(reinterpret_cast<PetscObject>(A), &is_csr, MATSEQAIJ,
                                          MATMPIAIJ, ""));
  if (!is_csr) PetscCall(MatConvert(given, MATAIJ, MAT_INITIAL_MATRIX, &A));
  PetscInt first = 0;
  PetscInt end = 0;
  MatInfo info{};
  PetscCall(MatGetOwnershipRange(A, &first, &end));
  PetscCall(MatGetInfo(A, MAT_LOCAL, &info));
  context.offsets.resize(end - first + 1);
  context.columns.resize(static_cast<std::size_t>(info.nz_used));
  context.values.resize(context.columns.size());
  for (PetscInt row = first, k = 0; row < end; ++row) {
    PetscInt length = 0;
    const PetscInt* columns = nullptr;
    const PetscScalar* values = nullptr;
    PetscCall(MatGetRow(A, row, &length, &columns, &values));
    std::copy_n(columns, length, context.columns.begin() + k);
    std::copy_n(values, length, context.values.begin() + k);
    context.offsets[row - first + 1] = k += length;
    PetscCall(MatRestoreRow(A, row, &length, &columns, &values));
  }
  if (!is_csr) PetscCall(MatDestroy(&A));
  PetscFunctionReturn(PetscErrorCode{});
}

/// This rank's part of each vector of MatSetNearNullSpace, one after the other.
PetscErrorCode copy_near_null_space(Mat A, PetscInt& count, std::vector<double>& all) {
  PetscFunctionBegin;
  MatNullSpace space = nullptr;
  const Vec* vectors = nullptr;
  PetscCall(MatGetNearNullSpace(A, &space));
  if (space != nullptr) PetscCall(MatNullSpaceGetVecs(space, nullptr, &count, &vectors));
  for (PetscInt k = 0; k < count; ++k) {
    PetscInt size = 0;
    const PetscScalar* values = nullptr;
    PetscCall(VecGetLocalSize(vectors[k], &size));
    PetscCall(VecGetArrayRead(vectors[k], &values));
    all.insert(all.end(), values, values + size);
    PetscCall(VecRestoreArrayRead(vectors[k], &values));
  }
  PetscFunctionReturn(PetscErrorCode{});
}

PetscErrorCode set_up_anew(PC pc) {
  PetscFunctionBegin;
  Context& context = context_of(pc);
  PetscInt block_size = 1;
  PetscInt count = 0;
  std::vector<double> near_null_space;
  PetscCall(MatGetBlockSize(pc->pmat, &block_size));
  PetscCall(copy_near_null_space(pc->pmat, count, near_null_space));
  PetscCall(guarded(pc, [&] {
    flow3d::SolverOptions options =
        flow3d::options_named(context.backend.data(), "", context.preconditioner.data());
    if (block_size > 1) options.block_size = block_size;
    if (context.block_size != 0) options.block_size = context.block_size;
    flow3d::Solver solver(
        {on_host(context.offsets), on_host(context.columns), on_host(context.values)}, options,
        comm_of(pc));
    solver.set_near_null_space(static_cast<int>(count), on_host(near_null_space));
    solver.setup();
    context.solver = std::move(solver);
    ++context.setups;
  }));
  PetscFunctionReturn(PetscErrorCode{});
}

PetscErrorCode set_up(PC pc) {
  PetscFunctionBegin;
  Context& context = context_of(pc);
  if (pc->flag != SAME_NONZERO_PATTERN) context.solver.reset();
  PetscCall(copy_rows(pc->pmat, context));

  // As with PETSc's own types, this fails only the one solve, so that a smaller step can be tried.
  const auto is_finite = [](double value) { return std::isfinite(value); };
  int finite = std::all_of(context.values.begin(), context.values.end(), is_finite) ? 1 : 0;
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &finite, 1, MPI_INT, MPI_MIN, comm_of(pc)));
  pc->failedreason = finite == 1 || pc->erroriffailure ? PC_NOERROR : PC_FACTOR_OTHER;
  if (pc->failedreason != PC_NOERROR) PetscFunctionReturn(PetscErrorCode{});

  if (!context.solver) PetscFunctionReturn(set_up_anew(pc));
  ++context.refreshes;
  PetscFunctionReturn(guarded(pc, [&] { context.solver->refresh(); }));
}

/// In a GPU build, vectors that PETSc has on the GPU stay there.
PetscErrorCode apply(PC pc, Vec r, Vec z) {
  PetscFunctionBegin;
  Context& context = context_of(pc);
  if (pc->failedreason != PC_NOERROR) PetscFunctionReturn(VecSet(z, NAN));
  const std::size_t rows = context.offsets.size() - 1;
  const auto apply_to = [&](const double* in, PetscMemType from, double* out, PetscMemType to) {
    const auto memory = [](PetscMemType type) {
      return PetscMemTypeHost(type) ? flow3d::Memory::host : flow3d::Memory::device;
    };
    return guarded(pc, [&] {
      context.solver->apply({in, rows, memory(from)}, {out, rows, memory(to)});
    });
  };
  const double* in = nullptr;
  double* out = nullptr;
  PetscMemType from = PETSC_MEMTYPE_HOST;
  PetscMemType to = PETSC_MEMTYPE_HOST;
  const bool gpu = flow3d::uses_gpu();
  PetscCall(gpu ? VecGetArrayReadAndMemType(r, &in, &from) : VecGetArrayRead(r, &in));
  PetscCall(gpu ? VecGetArrayWriteAndMemType(z, &out, &to) : VecGetArrayWrite(z, &out));
  const PetscErrorCode outcome = apply_to(in, from, out, to);
  PetscCall(gpu ? VecRestoreArrayWriteAndMemType(z, &out) : VecRestoreArrayWrite(z, &out));
  PetscCall(gpu ? VecRestoreArrayReadAndMemType(r, &in) : VecRestoreArrayRead(r, &in));
  PetscFunctionReturn(outcome);
}

PetscErrorCode apply_transpose(PC pc, Vec r, Vec z) {
  PetscFunctionBegin;
  PetscCheck(
      pc->failedreason != PC_NOERROR || context_of(pc).solver->is_symmetric(), comm_of(pc),
      PETSC_ERR_SUP,
      "flow3d has no transposed cycle for an unsymmetric matrix; use a method that needs none, "
      "such as bcgs, and for a transposed solve give it the transposed matrix");
  PetscFunctionReturn(apply(pc, r, z));
}

/// PETSc 3.23 has changed the type of the second argument.
template <class Items>
PetscErrorCode set_from_options(PC pc, Items PetscOptionsObject) {
  PetscFunctionBegin;
  Context& context = context_of(pc);
  const auto read = [&](const char* option, const char* help, std::array<char, 32>& name) {
    return PetscOptionsString(option, help, nullptr, name.data(), name.data(), name.size(),
                              nullptr);
  };
  const auto choices = [&] {
    return std::tuple(context.backend, context.preconditioner, context.block_size);
  };
  const auto before = choices();
  PetscOptionsHeadBegin(PetscOptionsObject, "flow3d options");
  PetscCall(read("-pc_flow3d_solver", "auto, kokkos or hypre", context.backend));
  PetscCall(read("-pc_flow3d_preconditioner", "auto, amg, ilu, chebyshev or jacobi",
                 context.preconditioner));
  PetscCall(PetscOptionsInt("-pc_flow3d_block_size", "The unknowns at each node", nullptr,
                            context.block_size, &context.block_size, nullptr));
  PetscOptionsHeadEnd();
  if (choices() != before) {
    context.solver.reset();
    pc->setupcalled = {};
  }
  PetscFunctionReturn(PetscErrorCode{});
}

PetscErrorCode view(PC pc, PetscViewer viewer) {
  PetscFunctionBegin;
  const Context& context = context_of(pc);
  PetscBool is_text = PETSC_FALSE;
  PetscCall(
      PetscObjectTypeCompare(reinterpret_cast<PetscObject>(viewer), PETSCVIEWERASCII, &is_text));
  if (!is_text || !context.solver) PetscFunctionReturn(PetscErrorCode{});
  std::istringstream lines(context.solver->explanation());
  for (std::string line; std::getline(lines, line);)
    PetscCall(PetscViewerASCIIPrintf(viewer, "  %s\n", line.c_str()));
  PetscCall(PetscViewerASCIIPrintf(viewer, "  %d setups, %d refreshes\n", context.setups,
                                   context.refreshes));
  PetscFunctionReturn(PetscErrorCode{});
}

PetscErrorCode create(PC pc) {
  pc->data = new Context;
  pc->ops->setup = set_up;
  pc->ops->apply = apply;
  pc->ops->applytranspose = apply_transpose;
  pc->ops->postsolve = flow3d::petsc::refine_solution;
  pc->ops->setfromoptions = set_from_options;
  pc->ops->view = view;
  pc->ops->reset = [](PC own) {
    context_of(own).solver.reset();
    return PetscErrorCode{};
  };
  pc->ops->destroy = [](PC own) {
    delete &context_of(own);
    own->data = nullptr;
    return PetscErrorCode{};
  };
  return PetscErrorCode{};
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): PETSc derives the name from the library's.
extern "C" PetscErrorCode PetscDLLibraryRegister_flow3d_petsc() {
  // The loader may have given the plug-in the program's PETSc, or a second one that is not running.
  PetscInt major = 0;
  PetscInt minor = 0;
  PetscCall(PetscGetVersionNumber(&major, &minor, nullptr, nullptr));
  if (PETSC_COMM_WORLD != MPI_COMM_NULL && major == PETSC_VERSION_MAJOR &&
      minor == PETSC_VERSION_MINOR)
    return PCRegister("flow3d", create);
  std::cerr << "error: flow3d's plug-in is built for PETSc " << PETSC_VERSION_MAJOR << '.'
            << PETSC_VERSION_MINOR << ", and this program has another; rebuild it with that one\n";
  return PETSC_ERR_LIB;
}
