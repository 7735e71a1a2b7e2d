// Each Krylov method with each preconditioner, on both back ends.

#include "solvers/linear_solver.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/config.hpp"
#include "core/text.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

constexpr int n = 10;

double length_of(const Values& x) {
  return std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
}

struct Solution {
  SolveResult result;
  Values x;
};

Solution solve(const Dense& A, const Values& b, const SolverSettings& settings, double tolerance,
               const std::optional<Matrix>& symmetric = std::nullopt) {
  const Matrix matrix = distributed(A);
  const Vector x = distributed(Values(b.size(), NAN));
  LinearSolver solver(matrix, only(settings), symmetric);
  solver.setup();
  const SolveResult result = solver.solve(distributed(b), x, {tolerance});
  return {result, gathered(matrix.rows, x)};
}

SolverSettings settings_for(Backend backend, Method method, Preconditioning preconditioner) {
  SolverSettings settings;
  settings.backend = backend;
  settings.method = method;
  settings.preconditioner = preconditioner;
  return settings;
}

using Combination = std::tuple<Backend, Method, Preconditioning>;

class EachPair : public testing::TestWithParam<Combination> {
 protected:
  SolverSettings settings_ = std::apply(settings_for, GetParam());
  Dense A_ = diffusion(n, settings_.method == Method::cg ? 0 : 0.5);
  Values exact_ = random_values(n * n, 1);
  Values b_ = times(A_, exact_);
};

TEST_P(EachPair, FindsAKnownSolutionAndReportsItsTrueResidual) {
  const auto [result, x] = solve(A_, b_, settings_, 1e-9);

  Values r = times(A_, x);
  for (std::size_t i = 0; i < r.size(); ++i) r[i] -= b_[i];
  EXPECT_TRUE(result.converged()) << to_string(result.reason);
  EXPECT_LE(result.residual, 1e-9);
  EXPECT_NEAR(result.residual, length_of(r) / length_of(b_), 1e-14);
  EXPECT_LT(largest_difference(x, exact_), 1e-6);

  // By preconditioner, since a broken one would converge too, only later.
  const std::array most{120, 75, 30, 50, 0, 20};
  EXPECT_LE(result.iterations, most.at(static_cast<int>(settings_.preconditioner)));
}

// The fast paths are hypre's own Krylov methods, and the fused CG.
TEST_P(EachPair, ThePlainMethodTakesThePreconditionerAndAgreesWithAnyFastPath) {
  const Matrix A = distributed(A_);
  const Vector x = distributed(Values(b_.size(), NAN));
  const auto M = make_preconditioner(A, adapt(settings_, config::has_gpu).settings);
  Workspace work(A.rows.owned());
  const StoppingCriterion stop{1e-9, 200};
  M->setup();

  const Method method = settings_.method;
  const KrylovResult plain = method == Method::cg ? cg(A, *M, distributed(b_), x, stop, work)
                             : method == Method::bicgstab
                                 ? bicgstab(A, *M, distributed(b_), x, stop, work)
                                 : gmres(A, *M, distributed(b_), x, stop, work, {50});

  EXPECT_LT(largest_difference(gathered(A.rows, x), exact_), 1e-6);
  EXPECT_NEAR(plain.iterations, solve(A_, b_, settings_, 1e-9).result.iterations,
              2 + 0.15 * plain.iterations);
}

TEST_P(EachPair, StopsAtTheIterationLimitWithoutClaimingSuccess) {
  settings_.max_iterations = 2;

  const SolveResult result = solve(A_, b_, settings_, 1e-12).result;

  EXPECT_EQ(result.reason, StopReason::iteration_limit);
  EXPECT_EQ(result.iterations, 2);
  EXPECT_GT(result.residual, 1e-12);
}

TEST_P(EachPair, SolvesTwoRowsOnAnyNumberOfRanks) {
  const auto [result, x] = solve({{2, -1}, {-1, 3}}, {0, 5}, settings_, 1e-10);

  EXPECT_TRUE(result.converged()) << to_string(result.reason);
  EXPECT_LT(largest_difference(x, {1, 2}), 1e-9);
}

/// With the back end's multigrid.
class EachBackend : public testing::TestWithParam<Backend> {
 protected:
  static SolverSettings with(Method method) {
    return settings_for(GetParam(), method, Preconditioning::amg);
  }

  /// Multigrid would invert so small a matrix at once.
  static SolverSettings slowly_with(Method method) {
    return settings_for(GetParam(), method, Preconditioning::ilu);
  }

  Dense A_ = diffusion(n);
  Values exact_ = random_values(n * n, 2);
  Values b_ = times(A_, exact_);
};

TEST_P(EachBackend, TakesUpNewValuesAtEachSetup) {
  const Matrix A = distributed(A_);
  const Vector x = distributed(exact_);
  LinearSolver solver(A, only(with(Method::cg)));
  solver.setup();
  const int before = solver.solve(distributed(b_), x, {1e-10}).iterations;

  axpby(space, 4, A.values, 0, A.values);
  solver.setup();
  const SolveResult result = solver.solve(distributed(b_), x, {1e-10});

  axpby(space, 4, x, 0, x);
  EXPECT_LT(largest_difference(gathered(A.rows, x), exact_), 1e-7);
  EXPECT_NEAR(result.iterations, before, 2);
}

TEST_P(EachBackend, AFailedSolveDoesNotSpoilTheNext) {
  SolverSettings hopeless = slowly_with(Method::gmres);
  hopeless.max_iterations = 1;

  EXPECT_FALSE(solve(A_, b_, hopeless, 1e-12).result.converged());
  EXPECT_TRUE(solve(A_, b_, with(Method::gmres), 1e-8).result.converged());
}

TEST_P(EachBackend, AnImpossibleToleranceEndsInStagnation) {
  const SolveResult result = solve(A_, b_, with(Method::cg), 1e-30).result;

  EXPECT_EQ(result.reason, StopReason::stagnation);
  EXPECT_LT(result.residual, 1e-14);
}

TEST_P(EachBackend, SolvesToRounding) {
  const auto [result, x] = solve(A_, b_, with(Method::cg), to_rounding);

  EXPECT_TRUE(result.converged()) << to_string(result.reason);
  EXPECT_LT(largest_difference(x, exact_), 1e-12);
}

TEST_P(EachBackend, ANanIsABreakdown) {
  b_.back() = NAN;
  EXPECT_EQ(solve(A_, b_, with(Method::cg), 1e-8).result.reason, StopReason::breakdown);
}

TEST_P(EachBackend, AZeroRightHandSideGivesZero) {
  const auto [result, x] = solve(A_, Values(b_.size()), with(Method::cg), 1e-8);

  EXPECT_TRUE(result.converged());
  EXPECT_EQ(x, Values(b_.size()));
}

TEST_P(EachBackend, CgFailsOnAnIndefiniteMatrixThatGmresSolves) {
  const Dense exchange{{0, 1}, {1, 0}};
  const auto plain = [](Method method) {
    return settings_for(GetParam(), method, Preconditioning::none);
  };

  EXPECT_FALSE(solve(exchange, {1, 0}, plain(Method::cg), 1e-8).result.converged());
  EXPECT_LT(largest_difference(solve(exchange, {1, 0}, plain(Method::gmres), 1e-8).x, {0, 1}),
            1e-14);
}

TEST_P(EachBackend, GmresConvergesAcrossRestarts) {
  for (const Method method : {Method::gmres, Method::fgmres}) {
    SolverSettings settings = slowly_with(method);
    settings.restart = 3;

    const auto [result, x] = solve(A_, b_, settings, 1e-10);

    EXPECT_GT(result.iterations, 3);
    EXPECT_LT(largest_difference(x, exact_), 1e-7);
  }
}

TEST_P(EachBackend, CgOnASymmetricNeighbourGivesTheUnsymmetricAnswer) {
  const Dense windy = diffusion(n, 0.02);

  const auto [result, x] =
      solve(windy, times(windy, exact_), slowly_with(Method::cg), 1e-10, distributed(A_));

  EXPECT_TRUE(result.converged()) << to_string(result.reason);
  EXPECT_LT(largest_difference(x, exact_), 1e-7);
}

/// z = M1^-1 r + M2^-1 (r - A M1^-1 r), the form of CPR.
class TwoStage final : public Preconditioner {
 public:
  TwoStage(const Matrix& A, std::unique_ptr<Preconditioner> first)
      : A_(A),
        first_(std::move(first)),
        second_(make_ilu(A)),
        r_("r", A.rows.owned()),
        z_("z", A.rows.owned()) {}

  void setup() override {
    first_->setup();
    second_->setup();
  }
  bool is_linear() const override { return first_->is_linear(); }

  void apply(const ConstVector& r, const Vector& z) override {
    first_->apply(r, z);
    residual(A_, z, r, r_);
    second_->apply(r_, z_);
    axpby(space, 1, z_, 1, z);
  }

 private:
  Matrix A_;
  std::unique_ptr<Preconditioner> first_, second_;
  Vector r_, z_;
};

TEST_P(EachBackend, ItsMultigridCanBeAStageOfAnotherPreconditioner) {
  const Circuit circuit = rough_cube(16, 1);
  const Matrix A = circuit.matrix();
  const Values exact = random_values(circuit.nodes, 1);
  const SolverSettings settings = adapt(with(Method::gmres), config::has_gpu).settings;
  const auto iterations_with = [&](Preconditioner& M) {
    const Vector x = distributed(Values(exact.size(), NAN));
    Workspace work(A.rows.owned());
    M.setup();
    const KrylovResult result =
        gmres(A, M, distributed(circuit.times(exact)), x, {1e-11, 300}, work, {300});
    EXPECT_LT(largest_difference(gathered(A.rows, x), exact), 1e-5);
    return result.iterations;
  };
  TwoStage both(A, make_preconditioner(A, settings));

  const int iterations = iterations_with(both);

  EXPECT_LE(iterations, iterations_with(*make_preconditioner(A, settings)));
  EXPECT_LT(3 * iterations, iterations_with(*make_ilu(A)));
}

std::string name_of(const testing::TestParamInfo<Combination>& info) {
  return std::string(to_string(std::get<1>(info.param))) + "_" + to_string(std::get<2>(info.param));
}

auto pairs(Backend backend, Preconditioning its_own) {
  return testing::Combine(
      testing::Values(backend),
      testing::Values(Method::cg, Method::gmres, Method::fgmres, Method::bicgstab),
      testing::Values(Preconditioning::none, Preconditioning::jacobi, Preconditioning::ilu,
                      its_own));
}

INSTANTIATE_TEST_SUITE_P(Kokkos, EachPair, pairs(Backend::kokkos, Preconditioning::chebyshev),
                         name_of);
INSTANTIATE_TEST_SUITE_P(Kokkos, EachBackend, testing::Values(Backend::kokkos));

#if FLOW3D_HAS_HYPRE
INSTANTIATE_TEST_SUITE_P(Hypre, EachPair, pairs(Backend::hypre, Preconditioning::amg), name_of);
INSTANTIATE_TEST_SUITE_P(Hypre, EachBackend, testing::Values(Backend::hypre));

/// Solves with each of the words in turn, as one of BoomerAMG's options.
void expect_each_to_solve(std::optional<std::string> AmgOptions::*option, const char* words,
                          const AmgOptions& others = {}) {
  const Dense A = diffusion(2 * n);
  const Values exact = random_values(4 * n * n, 3);
  for (const std::string& word : split(words)) {
    SolverSettings settings = settings_for(Backend::hypre, Method::gmres, Preconditioning::amg);
    settings.max_iterations = 60;
    settings.amg = others;
    settings.amg.*option = word;
    EXPECT_LT(largest_difference(solve(A, times(A, exact), settings, 1e-9).x, exact), 1e-5) << word;
  }
}

TEST(HypreOptions, EveryCoarseningAndInterpolationOfADeckRuns) {
  AmgOptions aggressive;
  aggressive.aggressive_levels = 1;

  expect_each_to_solve(&AmgOptions::coarsening, "CLJP RugeStueben Falgout PMIS HMIS");
  expect_each_to_solve(&AmgOptions::interpolation,
                       "modifiedClassical direct multipass extendedI standard extended directBAMG "
                       "modifiedExtended modifiedExtendedI modifiedExtendedE");
  expect_each_to_solve(&AmgOptions::aggressive_interpolation,
                       "extendedIStage2 standardStage2 extendedStage2 multipass modifiedExtended "
                       "modifiedExtendedI modifiedExtendedE modifiedMultipass",
                       aggressive);
}

TEST(HypreOptions, EverySmootherRunsWithEveryCoarseSolver) {
  for (const std::string& smoother : split("jacobi l1jacobi fgs bgs sgs l1sgs chebyshev ilu0")) {
    SCOPED_TRACE(smoother);
    AmgOptions options;
    options.smoother = smoother;
    expect_each_to_solve(&AmgOptions::coarse_solver,
                         "jacobi l1jacobi fgs bgs sgs l1sgs chebyshev direct", options);
  }
}

TEST(HypreOptions, IluWithFillInRuns) {
  const Dense A = diffusion(n);
  const Values exact = random_values(n * n, 4);
  for (const Preconditioning kind : {Preconditioning::ilu, Preconditioning::ilut}) {
    SolverSettings settings = settings_for(Backend::hypre, Method::gmres, kind);
    settings.ilu_fill = 1;
    settings.ilu_threshold = 1e-3;
    EXPECT_LT(largest_difference(solve(A, times(A, exact), settings, 1e-9).x, exact), 1e-6);
  }
}
#endif

}  // namespace
}  // namespace flow3d::test
