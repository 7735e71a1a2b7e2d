#pragma once

// Matrices and vectors in hypre's format, filled from device memory to device memory.

#include <HYPRE.h>
#include <HYPRE_IJ_mv.h>
#include <HYPRE_parcsr_mv.h>

#include <memory>
#include <type_traits>

#include "sparse/matrix.hpp"

namespace flow3d::hypre {

/// Owns a hypre object, given its handle's type and its destroying function.
template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, HYPRE_Int (*)(Handle)>;

/// hypre's copy of a Matrix. The pattern is assembled once; after that only values are moved.
class ParMatrix {
 public:
  /// Collective.
  explicit ParMatrix(const Matrix& A);

  /// Copies the present values of the Matrix into hypre's copy.
  void update() const;

  HYPRE_ParCSRMatrix get() const { return parcsr_; }

 private:
  /// One of hypre's two blocks: the owned columns, or the ghosts.
  struct Block {
    Vector values;
    Array<int> sources;  ///< Where each value is among those of the Matrix.
  };

  Space space_;
  ConstVector values_;
  Owner<HYPRE_IJMatrix> owner_{nullptr, HYPRE_IJMatrixDestroy};
  HYPRE_ParCSRMatrix parcsr_ = nullptr;
  Block diagonal_, off_diagonal_;
};

class ParVector {
 public:
  /// Collective.
  explicit ParVector(const Distribution& rows);

  HYPRE_ParVector get() const { return vector_; }

  /// The vector's elements, as a view of hypre's memory.
  const Vector& values() const { return values_; }

 private:
  Owner<HYPRE_IJVector> owner_{nullptr, HYPRE_IJVectorDestroy};
  HYPRE_ParVector vector_ = nullptr;
  Vector values_;
};

}  // namespace flow3d::hypre
