// What must hold for any deck, on random ones. A failure names its seed.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "runs/launch.hpp"
#include "support/dense.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

constexpr double duration = 40000;

/// The sample deck on a random mesh, with a rough permeability, in a random state.
class Properties : public testing::TestWithParam<int> {
 protected:
  Properties() {
    deck_ = replaced(deck_, R"(nx="{ 10 }" ny="{ 10 }" nz="{ 10 }")",
                     fmt::format(R"(nx="{{ {} }}" ny="{{ {} }}" nz="{{ {} }}")", cells_[0],
                                 cells_[1], cells_[2]));
    deck_ = replaced(deck_, "86400", fmt::to_string(duration));
    deck_ = replaced(deck_, R"(forceDt="3600")", fmt::format(R"(forceDt="{}")", between(5e3, 3e4)));
    deck_ = replaced(deck_, R"(newtonTol="1e-8" newtonMaxIter="8")",
                     R"(newtonTol="1e-11" newtonMaxIter="20")");
    deck_ = replaced(deck_, "4.5e-10", fmt::to_string(compressibility_));
    deck_ = replaced(deck_, "<Outputs>",
                     fmt::format(R"xml(<Functions><SymbolicFunction name="rough"
        inputVarNames="{{ elementCenter }}" variableNames="{{ x, y, z }}"
        expression="pow(10, {} * sin({} * x + {} * y * z))"/></Functions><Outputs>)xml",
                                 between(0, 2), between(0, 9), between(0, 9)));
    const std::size_t begin = deck_.find("<SourceFlux");
    deck_.erase(begin, deck_.find("</FieldSpecifications>") - begin);
    for (int axis = 0; axis < 3; ++axis) {
      add("FieldSpecification", "all",
          fmt::format(R"(initialCondition="1" fieldName="perm_permeability" component="{}"
                         functionName="rough" scale="{}")",
                      axis, std::pow(10, between(-15, -13))));
    }
  }

  double between(double low, double high) {
    return std::uniform_real_distribution<>(low, high)(random_);
  }

  int up_to(int most) { return std::uniform_int_distribution<>(1, most)(random_); }

  void add(const std::string& tag, const std::string& set, const std::string& attributes,
           const std::string& objects = "ElementRegions") {
    deck_.insert(deck_.find("</FieldSpecifications>"),
                 fmt::format(R"(<{} name="n{}" setNames="{{ {} }}" objectPath="{}" {}/>)", tag,
                             ++names_, set, objects, attributes));
  }

  /// Of a new box, which holds one cell and may hold more.
  std::string random_set() {
    Values low;
    Values high;
    for (int axis = 0; axis < 3; ++axis) {
      const double width = (axis == 2 ? 20.0 : 100.0) / cells_[axis];
      low.push_back((up_to(cells_[axis]) - 1.1) * width);
      high.push_back(low.back() + between(1.2, 4) * width);
    }
    std::string name = fmt::format("n{}", ++names_);
    deck_.insert(deck_.find("</Geometry>"),
                 fmt::format(R"(<Box name="{}" xMin="{{ {} }}" xMax="{{ {} }}"/>)", name,
                             fmt::join(low, ", "), fmt::join(high, ", ")));
    return name;
  }

  /// The last pressure, which other ranks and solvers must find too.
  Values run() {
    const Scratch scratch;
    const std::filesystem::path deck = scratch.write("deck.xml", deck_);
    const Launch first(deck, 1, "--solver kokkos");
    EXPECT_EQ(first.status, 0) << first.errors;
    EXPECT_NEAR(first.report()["mass_balance_error"], 0, 1e-10);
    for (const std::string& solver : solvers()) {
      const Launch other(deck, 1 + up_to(3), "--solver " + solver);
      EXPECT_LT(largest_difference(other.pressure(), first.pressure()), 0.1) << solver;
    }
    return first.pressure();
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  std::array<int, 3> cells_{up_to(14), up_to(9), up_to(6)};
  double compressibility_ = std::pow(10, between(-10, -8));
  std::string deck_ = sample_deck();
  int names_ = 0;
};

TEST_P(Properties, AClosedBoxHoldsWhatItsSourcesGave) {
  const auto mass_at = [&](double p) {
    return 100 * 100 * 20 * 0.2 * (1 + 6e-10 * (p - 2e7)) * 1000 *
           (1 + compressibility_ * (p - 1e5));
  };
  double expected = mass_at(2e7);
  for (int k = up_to(3); k > 0; --k) {
    const double rate = between(-0.2, 0.05);
    add("SourceFlux", random_set(), fmt::format(R"(scale="{}")", rate));
    expected -= rate * duration;
  }

  const Values pressure = run();

  double mass = 0;
  for (const double p : pressure) mass += mass_at(p) / static_cast<double>(pressure.size());
  EXPECT_NEAR(mass / expected, 1, 1e-10);
}

TEST_P(Properties, WithoutSourcesOrGravityNoPressureLeavesTheRangeOfThoseGiven) {
  deck_ = replaced(deck_, "<Solvers>", R"(<Solvers gravityVector="{ 0, 0, 0 }">)");
  Values given{2e7};
  const auto some_pressure = [&] {
    return fmt::format(R"(fieldName="pressure" scale="{}")", given.emplace_back(between(1e7, 3e7)));
  };
  for (const char* kind : {R"(initialCondition="1" )", ""}) {
    const std::string set = random_set();
    add("FieldSpecification", set, kind + some_pressure());
  }
  add("FieldSpecification", up_to(2) == 1 ? "xneg" : "zpos", some_pressure(), "faceManager");

  const Values pressure = run();

  const auto [least, most] = std::minmax_element(given.begin(), given.end());
  EXPECT_THAT(pressure, testing::Each(AllOf(testing::Ge(*least - 0.1), testing::Le(*most + 0.1))));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Properties, testing::Range(0, 6));

}  // namespace
}  // namespace flow3d::test
