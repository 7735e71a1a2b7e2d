#pragma once

#include <HYPRE_parcsr_ls.h>

#include <vector>

#include "solvers/hypre/parcsr.hpp"

namespace flow3d::hypre {

/// A system's near-null vectors in BoomerAMG's interpolation, by its local-neighbourhood method.
class NearNullSpace {
 public:
  /// Keeps what the vectors add to the translations, which BoomerAMG interpolates anyway.
  /// Collective.
  NearNullSpace(const Matrix& A, const std::vector<ConstVector>& given, int block_size);

  /// This must outlive that BoomerAMG.
  void give_to(HYPRE_Solver amg);

 private:
  std::vector<ParVector> vectors_;
  std::vector<HYPRE_ParVector> handles_;
};

}  // namespace flow3d::hypre
