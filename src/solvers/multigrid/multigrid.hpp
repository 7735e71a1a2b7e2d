#pragma once

// Algebraic multigrid by plain aggregation, in single precision. docs/numerics.md has the method.

#include "solvers/multigrid/conversion.hpp"
#include "solvers/multigrid/level.hpp"

namespace flow3d::multigrid {

struct Options {
  bool may_be_unsymmetric = false;  ///< Finding out takes a pass over the matrix.
  Format format = Format::fastest;
};

/// All is collective.
class Multigrid {
 public:
  explicit Multigrid(Matrix A) : A_(std::move(A)) {}

  /// Builds the hierarchy from the matrix's present values.
  void setup(const Options& options);

  /// Takes up new values, and keeps the aggregates. If the values have barely changed, it keeps the
  /// coarse levels' too.
  void refresh();

  /// Why it does not suit the values that it was last given, if so. It then cannot be used.
  const std::string& objection() const { return objection_; }

  /// Turns the finest level's y into its z.
  void cycle() { solve(0); }

  /// Its network is `scale` times the matrix.
  const Level& finest() const { return levels_.front(); }
  const std::vector<Level>& levels() const { return levels_; }
  double scale() const { return scale_; }
  const Matrix& matrix() const { return A_; }
  Arena& arena() { return arena_; }

 private:
  void add_level(Network A, Role role);
  void add_coarser_level();
  void add_replica();
  void complete_hierarchy();

  /// Leaves z in the level, and returns the weight with which that approximates A^-1 b.
  float solve(std::size_t depth);

  /// z = keep z + B b, where B is one visit to the level and those below it.
  void visit(std::size_t depth, float keep);

  Matrix A_;
  Options options_;
  Arena arena_;
  double scale_ = 1;
  bool unsymmetric_ = false;
  std::string objection_ = "it has not been set up";
  std::vector<Level> levels_;
  Vector inverse_;               ///< Of the last level.
  std::vector<float> gathered_;  ///< The replica's right-hand side, on its way.
};

}  // namespace flow3d::multigrid
