#pragma once

// Algebraic multigrid by plain aggregation, in single precision. docs/numerics.md has the method.

#include "runtime/replay.hpp"
#include "solvers/multigrid/level.hpp"
#include "solvers/preconditioner.hpp"

namespace flow3d::multigrid {

struct Options {
  bool may_be_unsymmetric = false;  ///< Finding out takes a pass over the matrix.
  Format format = Format::fastest;
};

/// One cycle, as a preconditioner.
class Multigrid final : public Preconditioner {
 public:
  explicit Multigrid(Matrix A, const Options& options = {}) : A_(std::move(A)), options_(options) {}

  void setup() override;

  /// Keeps the aggregates. If the values have barely changed, it keeps the coarse matrices too.
  void refresh() override;

  void apply(const ConstVector& r, const Vector& z) override;
  std::string unsupported_reason() const override;
  std::vector<LevelSize> levels() const override;

  /// Rounding to single precision makes the cycle slightly nonlinear.
  bool is_linear() const override { return false; }

  /// It has a flexible CG, which tolerates a matrix that is slightly unsymmetric, and counts it as
  /// a breakdown if it makes no more progress.
  std::optional<KrylovResult> solve_fused(Method method, const ConstVector& b, const Vector& x,
                                          const StoppingCriterion& stop) override;

  /// From fine to coarse.
  const std::vector<Level>& hierarchy() const { return levels_; }

 private:
  void add_level(LevelMatrix A, Role role);
  void add_coarser_level();

  /// Gives the last level a transfer, and adds the next one on as few ranks as it needs.
  void add_transfer(Aggregation aggregation);
  void complete_hierarchy();
  void add_smoother(Level& level);

  /// The weights of the finest level's two sweeps.
  Weights sweeps() const;

  /// Leaves z in the level, and returns the weight with which that approximates A^-1 b.
  float cycle(std::size_t depth);

  /// z = keep z + B b, where B is one visit to the level and those below it.
  void visit(std::size_t depth, float keep);

  /// cycle(0), but for the last sweep if level 0 has the role `finest`. It runs from a recording if
  /// there is one, which must be made again whenever an argument of a kernel changes.
  void begin_cycle();
  void record_visit();

  Matrix A_;
  Options options_;
  Arena arena_;
  SetupStatus status_ = SetupStatus::not_set_up;
  double scale_ = 1;  ///< The finest level holds this times A.
  bool unsymmetric_ = false;
  std::vector<Level> levels_;
  Replay visit_to_finest_;
  Vector inverse_;  ///< Of the last level.
};

}  // namespace flow3d::multigrid
