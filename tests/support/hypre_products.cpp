#include <_hypre_parcsr_mv.h>

#include "solvers/hypre/library.hpp"
#include "solvers/hypre/parcsr.hpp"
#include "sparse/entries.hpp"
#include "support/products.hpp"

namespace flow3d::hypre {
namespace {

/// Takes over a result of hypre's.
Matrix to_matrix(hypre_ParCSRMatrix* result, const Distribution& rows,
                 const Distribution& columns) {
  const Owner<HYPRE_ParCSRMatrix> owner(result, hypre_ParCSRMatrixDestroy);
  check(rows.comm, "multiply or transpose matrices");
  const Owner<HYPRE_ParCSRMatrix> host(hypre_ParCSRMatrixClone_v2(result, 1, HYPRE_MEMORY_HOST),
                                       hypre_ParCSRMatrixDestroy);

  std::vector<Entry> entries;
  const auto list = [&](const hypre_CSRMatrix* block, auto global_column) {
    if (hypre_CSRMatrixNumNonzeros(block) == 0) return;
    for (int i = 0; i < rows.owned(); ++i) {
      for (HYPRE_Int k = hypre_CSRMatrixI(block)[i]; k < hypre_CSRMatrixI(block)[i + 1]; ++k) {
        entries.push_back({rows.first() + i, global_column(hypre_CSRMatrixJ(block)[k]),
                           hypre_CSRMatrixData(block)[k]});
      }
    }
  };
  list(hypre_ParCSRMatrixDiag(host), [&](HYPRE_Int j) { return columns.first() + j; });
  list(hypre_ParCSRMatrixOffd(host),
       [&](HYPRE_Int j) { return hypre_ParCSRMatrixColMapOffd(host)[j]; });
  return make_matrix(Space(), rows, columns, entries);
}

}  // namespace

void multiply(const Matrix& A, const ConstVector& x, const Vector& y) {
  const ParMatrix matrix(A);
  const ParVector input(A.halo->distribution());
  const ParVector output(A.rows);
  copy(A.space, x, input.values());
  device::fence();
  HYPRE_ParCSRMatrixMatvec(1, matrix.get(), input.get(), 0, output.get());
  check(A.comm(), "multiply a vector");
  copy(A.space, output.values(), y);
  device::fence();  // Before hypre's memory is released.
}

Matrix transpose(const Matrix& A) {
  const ParMatrix matrix(A);
  hypre_ParCSRMatrix* result = nullptr;
  hypre_ParCSRMatrixTranspose(matrix.get(), &result, 1);
  return to_matrix(result, A.halo->distribution(), A.rows);
}

Matrix product(const Matrix& A, const Matrix& B) {
  const ParMatrix left(A);
  const ParMatrix right(B);
  return to_matrix(hypre_ParCSRMatMat(left.get(), right.get()), A.rows, B.halo->distribution());
}

Matrix galerkin_product(const Matrix& A, const Matrix& P) {
  const ParMatrix fine(A);
  const ParMatrix interpolation(P);
  const Distribution& coarse = P.halo->distribution();
  return to_matrix(hypre_ParCSRMatrixRAP(interpolation.get(), fine.get(), interpolation.get()),
                   coarse, coarse);
}

}  // namespace flow3d::hypre
