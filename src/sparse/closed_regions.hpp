#pragma once

// A region is closed if its rows are coupled to no others, and they or its columns all sum to 0.
// The matrix is then singular. With zero row sums, x may move by a constant there; with zero column
// sums, A x = b has a solution only if b sums to 0 there. All is collective.

#include <map>
#include <optional>

#include "sparse/row_statistics.hpp"

namespace flow3d {

/// A stretch of a list of rows.
struct Chunk {
  int begin, end;
};

struct ClosedRegions {
  Space space;
  MPI_Comm comm = MPI_COMM_NULL;

  // For each region, on all ranks.
  std::vector<GlobalIndex> first_rows;
  std::vector<double> sizes;
  std::vector<GlobalIndex> anchors;  ///< The row with the largest diagonal entry.

  /// This rank's rows, in chunks of one region each, for one thread each.
  Array<int> members;
  Array<Chunk> chunks;
  std::vector<int> region_of_chunk;

  int count() const { return static_cast<int>(first_rows.size()); }
};

/// Finds the connected components in which every row has the property, such as zero_row_sum.
ClosedRegions find_closed_regions(const Matrix& A, const RowStatistics& statistics,
                                  RowProperty property, Arena& arena);

struct RegionSums {
  std::vector<double> net;    ///< The sum of x in each region.
  std::vector<double> gross;  ///< The sum of |x| in each region.
};

RegionSums sum_by_region(const ClosedRegions& regions, const ConstVector& x, Arena& arena);

/// Subtracts sums[r] / totals[r] from x in each region r.
void subtract_means(const ClosedRegions& regions, const std::vector<double>& sums,
                    const std::vector<double>& totals, const Vector& x, Arena& arena);

/// x_i -= weights_i sums[r] / totals[r] in each region r, where totals[r] is the sum of its
/// weights.
void subtract_shares(const ClosedRegions& regions, const std::vector<double>& sums,
                     const ConstVector& weights, const std::vector<double>& totals, const Vector& x,
                     Arena& arena);

/// Doubles each anchor's diagonal entry, which makes a nearly symmetric matrix regular. A
/// consistent system then has that solution of the original one which is 0 at the anchors. This can
/// fail for an unsymmetric matrix, whose null vector may be nearly 0 at an anchor.
void ground(const ClosedRegions& regions, const Matrix& A, Arena& arena);

/// The label of a row that is connected to one without the property.
inline constexpr GlobalIndex open_row = -1;

/// Each rank labels the connected pieces of its own rows by their first row, or as `open_row`.
struct ClosedPieces {
  Vector labels;  ///< For each owned row.

  /// For the pieces that join others across ranks: the label of the whole component.
  std::map<GlobalIndex, GlobalIndex> merged;
};

/// Finds the connected components of a matrix in which every row has the property. If no rank has
/// such a component, there is nothing. Collective.
std::optional<ClosedPieces> label_closed_rows(const Matrix& A, const RowStatistics& statistics,
                                              RowProperty property, Arena& arena);

}  // namespace flow3d
