// The exponential laws of the fluid, against exact solutions.

#include <gtest/gtest.h>

#include <cmath>

#include "deck/deck.hpp"
#include "support/files.hpp"
#include "support/scenario.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

Case with_law(const SmallDeck& deck, const std::string& attribute) {
  const Scratch scratch;
  const std::string text =
      replaced(deck.text(), "viscosibility=", attribute + R"(="exponential" viscosibility=)");
  return read_case({scratch.write("deck.xml", text)});
}

// The mass is m0 (1 + c_r dp) exp(c dp), and the source adds that of dp = 1e7 Pa.
TEST(Laws, AClosedBoxStoresByTheExponentialDensity) {
  SmallDeck deck;
  deck.fluid_compressibility = 5e-8;
  const double m0 = 0.2 * 1e6 * 1000;
  const double rate = m0 * (1.01 * std::exp(0.5) - 1) / 1e5;
  deck.add_source("all", "scale=\"" + std::to_string(-rate) + "\"");

  for (const double p : Scenario(with_law(deck, "densityModelType")).run(4, 2.5e4))
    EXPECT_NEAR(p, 3e7, 100);
}

// By Kirchhoff's transform, exp(-c (p - p0)) is linear in x.
TEST(Laws, SteadyFlowFollowsTheExponentialViscosity) {
  SmallDeck deck;
  deck.cells = {400, 1, 1};
  deck.rock_compressibility = 0;
  deck.viscosibility = 1e-7;
  deck.hold_faces("xneg", R"(scale="3e7")");
  deck.hold_faces("xpos", R"(scale="2e7")");

  const Values p = Scenario(with_law(deck, "viscosityModelType")).run(1, 1);

  for (int i = 0; i < 400; ++i) {
    const double along = (i + 0.5) / 400;
    EXPECT_NEAR(p[i], 2e7 - std::log(along + (1 - along) / M_E) / 1e-7, 1e4) << i;
  }
}

}  // namespace
}  // namespace flow3d::test
