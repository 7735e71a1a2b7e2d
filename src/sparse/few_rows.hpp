#pragma once

// Transfers between the device and host code that touches only a few rows, such as the wells'.

#include <map>

#include "sparse/matrix.hpp"

namespace flow3d {

/// Reads some elements of a distributed vector, for all ranks.
class ElementReader {
 public:
  ElementReader(const Distribution& distribution, const std::vector<GlobalIndex>& rows);

  /// Every rank gets the same bits. Collective.
  std::vector<double> read(const Space& space, const ConstVector& x) const;

 private:
  MPI_Comm comm_;
  std::size_t count_;
  std::vector<std::size_t> own_;
  Array<int> own_rows_;
  Vector buffer_;
};

/// Sums that the host collects, to be added to some elements of an array.
class SparseUpdate {
 public:
  /// The slot for that element. All slots are made before the first `apply`.
  int slot(int element);

  /// A slot of -1 is ignored.
  void add(int slot, double value) {
    if (slot >= 0) sums_[slot] += value;
  }

  /// Adds the sums to `target`, unless it is empty, and clears them. An element equal to `blank` is
  /// a placeholder, and a nonzero sum replaces it.
  void apply(const Space& space, const Vector& target, double blank = 0);

 private:
  std::map<int, int> slots_;
  std::vector<int> elements_;
  std::vector<double> sums_;
  Array<int> device_elements_;
  Vector buffer_;
};

/// Finds entries of a matrix among its values.
class EntryFinder {
 public:
  explicit EntryFinder(Matrix A) : A_(std::move(A)) {}

  /// The row must be this rank's, and have that column.
  int find(GlobalIndex row, GlobalIndex column);

 private:
  struct Row {
    int first = 0;
    std::vector<int> columns;
  };

  Matrix A_;
  std::map<GlobalIndex, Row> rows_;
};

}  // namespace flow3d
