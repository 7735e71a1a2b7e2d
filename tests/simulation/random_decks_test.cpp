// Random decks with their default tolerances, against the same decks converged to rounding, and
// against what they schedule. FLOW3D_TEST_SEEDS sets how many.

#include <fmt/format.h>

#include <cstdlib>
#include <random>

#include "core/config.hpp"
#include "support/errors.hpp"
#include "support/scenario.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

class RandomDecks : public testing::TestWithParam<int> {
 protected:
  RandomDecks() {
    deck_.cells = {up_to(7), up_to(5), up_to(3)};
    deck_.size = {deck_.cells[0] * decades(1, 2), deck_.cells[1] * decades(1, 2), decades(0, 2)};
    deck_.gravity = sometimes(2) ? -9.81 : 0;
    deck_.permeability = decades(-16, -12);
    const bool steady = sometimes(3);
    deck_.rock_compressibility = steady ? 0 : decades(-10, -8);
    deck_.fluid_compressibility = steady || sometimes(3) ? 0 : decades(-10, -7.7);
    deck_.viscosibility = sometimes(3) ? decades(-9, -7.7) : 0;
    deck_.permeability_exponent = sometimes(3) ? decades(-8.5, -7.4) : 0;
    deck_.max_time = decades(0, 10);
    deck_.steps = fmt::format(R"(forceDt="{}")", deck_.max_time / between(1, 4));
    if (sometimes(2)) {
      deck_.solver_parameters = fmt::format(
          R"(<LinearSolverParameters solverType="cg" krylovTol="{}"/>)", decades(-8, -2));
    }

    deck_.set_initial(
        random_box(),
        deck_.permeability_exponent == 0 ? "perm_permeability" : "perm_referencePermeability",
        deck_.permeability * decades(-2, 2));
    const bool has_face = sometimes(2);
    if (has_face) {
      deck_.add_box("west", {-1, -1, -1}, {1, deck_.size[1] + 1, deck_.size[2] + 1});
      deck_.hold_faces(
          "west", fmt::format(R"(scale="1e7" functionName="{}")", random_table(1, 3, "linear")));
      if (sometimes(2))
        deck_.set_initial(random_box(), "pores_referencePorosity", sometimes(2) ? 0 : 1e-8);
    }
    if (has_face || !steady) add_source(has_face);
    for (int wells = up_to(5) - 1; wells > 0; --wells) add_well();
  }

  void TearDown() override {
    if (HasFailure()) fmt::print("{}\n", deck_.text());
  }

  double between(double low, double high) {
    return std::uniform_real_distribution<>(low, high)(random_);
  }
  double decades(double low, double high) { return std::pow(10, between(low, high)); }
  int up_to(int most) { return std::uniform_int_distribution<>(1, most)(random_); }
  bool sometimes(int once_in) { return up_to(once_in) == 1; }
  double width(int axis) const { return deck_.size[axis] / deck_.cells[axis]; }

  /// m^3/s that some MPa can drive.
  double typical_rate() const { return 1e6 * deck_.permeability * deck_.size[2] / 0.001; }

  std::string random_box() {
    Vec3 low{};
    Vec3 high{};
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = (up_to(deck_.cells[axis]) - 1.1) * width(axis);
      high[axis] = low[axis] + (up_to(3) + 0.2) * width(axis);
    }
    std::string name = fmt::format("n{}", ++names_);
    deck_.add_box(name, low, high);
    return name;
  }

  /// It spans the run. Its integral is left in `integral_`.
  std::string random_table(double low, double high, const std::string& interpolation) {
    const Values t{0, between(0.1, 0.5) * deck_.max_time, between(0.6, 0.9) * deck_.max_time,
                   deck_.max_time};
    const Values v{between(low, high), between(low, high), between(low, high), low};
    integral_ = 0;
    for (int k = 0; k < 3; ++k)
      integral_ += (t[k + 1] - t[k]) * (interpolation == "lower" ? v[k] : (v[k] + v[k + 1]) / 2);
    std::string name = fmt::format("n{}", ++names_);
    deck_.add_table(name, t, v, interpolation);
    return name;
  }

  /// An injection that raises the pressure by no more than some MPa.
  void add_source(bool has_outlet) {
    const double storage =
        0.2 * deck_.size[0] * deck_.size[1] * deck_.size[2] * deck_.rock_compressibility;
    const double rate = 1000 * std::min(0.02 * typical_rate(),
                                        has_outlet ? HUGE_VAL : 1e6 * storage / deck_.max_time);
    const std::string table = random_table(0, 1, sometimes(2) ? "lower" : "linear");
    deck_.add_source(random_box(), fmt::format(R"(scale="{}" functionName="{}")", -rate, table));
    scheduled_ = rate * integral_;
  }

  void add_well() {
    const double x = (up_to(deck_.cells[0]) - 0.5) * width(0);
    const double y = (up_to(deck_.cells[1]) - 0.5) * width(1);
    const bool injector = sometimes(2);
    const bool by_rate = sometimes(2);
    const double bhp = between(1.2e7, 2.3e7) + (injector ? 5e6 : 0);
    const double rate = typical_rate() * decades(-1, 2);
    deck_.add_well(
        x, y,
        fmt::format(R"(type="{}" control="{}" targetBHP="{}" targetTotalRateTableName="{}")",
                    injector ? "injector" : "producer", by_rate ? "totalVolRate" : "BHP", bhp,
                    random_table(0, rate, "lower")));
  }

  Request random_solver() {
    Request request;
    if (config::has_hypre && sometimes(3)) request.backend = Backend::hypre;
    return request;
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  SmallDeck deck_;
  int names_ = 0;
  double integral_ = 0;
  std::optional<double> scheduled_;  ///< kg from the source.
};

/// It flows its own way, and within both its limits.
void expect_within_limits(const Well& well, const Vec3& gravity, const Moment& moment,
                          const WellState& state) {
  const WellTargets targets = targets_at(well.controls, moment.step.time - moment.step.dt / 2);
  const double sign = well.controls.injector ? 1 : -1;
  const double share = volume_rate(well, state) / targets.rate;
  const double beyond = sign * (bottom_hole_pressure(well, gravity, state) - targets.bhp);
  EXPECT_THAT(share, AllOf(testing::Ge(-1e-5), testing::Le(1 + 1e-4)));
  EXPECT_LT(state.control == Control::stopped ? -beyond : beyond, 100);
  EXPECT_TRUE(std::abs(beyond) < 100 || std::abs(share) < 1e-5 || share > 1 - 1e-4);
}

TEST_P(RandomDecks, MatchATightRunAndTheirSchedule) {
  const Case input = deck_.read();
  Case tight = input;
  tight.newton.tolerance = 1e-30;
  tight.newton.forcing.tolerance = 1e-10;
  const std::vector<Moment> expected = Scenario(tight, Request()).follow_schedule();

  const double angle = between(0, 6);
  const std::vector<Moment> found =
      Scenario(sometimes(2) ? turned(input, angle) : input, random_solver()).follow_schedule();

  ASSERT_EQ(found.size(), expected.size());
  const Values start(found[0].pressure.size(), 2e7);
  double range = 0;
  for (const Moment& moment : expected)
    range = std::max(range, largest_difference(moment.pressure, start));
  for (std::size_t k = 0; k < found.size(); ++k) {
    EXPECT_EQ(found[k].step.cuts, 0);
    EXPECT_LT(largest_difference(found[k].pressure, expected[k].pressure), 1e-4 * range + 1e-3);
    for (std::size_t w = 0; w < input.wells.size(); ++w) {
      const double q = expected[k].state.wells[w].q[0];
      EXPECT_NEAR(found[k].state.wells[w].q[0], q, 1e-4 * std::abs(q) + 1e-3 * typical_rate());
      expect_within_limits(input.wells[w], input.gravity, found[k], found[k].state.wells[w]);
    }
  }
  if (scheduled_) {
    EXPECT_NEAR(-found.back().state.withdrawn[0] / *scheduled_, 1, 1e-10);
  }
}

int seeds() {
  const char* wanted = std::getenv("FLOW3D_TEST_SEEDS");
  if (wanted != nullptr) return std::stoi(wanted);
  return config::has_gpu ? 10 : 100;  // Ranks that share a GPU take turns at every reduction.
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomDecks, testing::Range(0, seeds()));

}  // namespace
}  // namespace flow3d::test
