#pragma once

// Distributed sparse matrices on the host, for those parts of the setup that span ranks.

#include "solvers/multigrid/matrix.hpp"
#include "sparse/entries.hpp"

namespace flow3d::multigrid {

/// Global indices, of which some may be `none`.
using Numbers = std::vector<GlobalIndex>;
inline constexpr GlobalIndex no_index = -1;

/// This rank's rows. Their columns are the halo's local indices, in any order.
struct HostMatrix : HostCsr {
  std::shared_ptr<const Halo> halo;
};

/// A square one that has the row sum s_i at (i, i), and the conductance t_ij at (i, j).
using Graph = HostMatrix;

/// Writes a matrix row by row, and sums the terms that fall on one entry.
class RowBuilder {
 public:
  explicit RowBuilder(int columns) : place_(columns, -1) {}

  void add(int column, double term) {
    int& k = place_[column];
    if (k >= matrix_.offsets.back()) {
      matrix_.values[k] += term;
      return;
    }
    k = static_cast<int>(matrix_.columns.size());
    matrix_.columns.push_back(column);
    matrix_.values.push_back(term);
  }

  /// Adds a multiple of row i of B.
  void add(double factor, const HostCsr& B, int i) {
    B.for_each_in(i, [&](int j, double b) { add(j, factor * b); });
  }

  void end_row() { matrix_.offsets.push_back(static_cast<int>(matrix_.columns.size())); }
  HostCsr take() { return std::move(matrix_); }

 private:
  HostCsr matrix_;
  std::vector<int> place_;  ///< Of each column's latest entry.
};

/// The transpose of the first rows of A.
HostCsr transposed(const HostCsr& A, int rows, int columns);

/// Its ghosts are those of the wanted indices that other ranks own. Collective.
std::shared_ptr<const Halo> halo_for(const Distribution& rows, const Numbers& wanted);

/// `terms` has a row for each local index of `rows`. This adds those of ghosts to their owners'.
/// The result's halo has the columns that it uses, and the further ghosts. Collective.
HostMatrix sum_ghost_rows(const HostCsr& terms, const Halo& rows, const Halo& columns,
                          Numbers further_ghosts = {});

Graph graph_of(const LevelMatrix& A);

/// (t_ij + t_ji) / 2. Collective.
Graph symmetric_part(const Graph& A);

/// Collective.
LevelMatrix level_from(const Space& space, const Graph& A, Arena& arena);

/// For a level that came from a graph of the same pattern. Collective.
void take_values(const Graph& A, LevelMatrix& level, Arena& arena);

}  // namespace flow3d::multigrid
