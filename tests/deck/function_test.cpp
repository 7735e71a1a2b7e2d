#include <cmath>

#include "deck/decks.hpp"

namespace flow3d::test {
namespace {

double formula_at(const std::string& expression, double x) {
  return CompiledFormula({expression, {"x"}})({x});
}

TEST(Function, FormulasHaveTheOperatorsAndFunctionsOfC) {
  EXPECT_EQ(formula_at("pow(x, 3) - x % 3", 4), 63);
  EXPECT_EQ(formula_at("(x > 1) * 5 + (x == 2) + (x != 2) + !x", 2), 6);
  EXPECT_EQ(formula_at("min(x, 1) + max(x, 1) + floor(-x) + abs(-x)", 2.5), 3);
  EXPECT_DOUBLE_EQ(formula_at("log(x) + atan2(0, -1) - PI", M_E), 1);
}

TEST(Function, EachPartOfACompositeReadsItsOwnInputs) {
  const std::string functions = R"(<Functions>
    <CompositeFunction name="both" functionNames="{ ramp, height }" variableNames="{ a, b }" expression="a * b"/>
    <TableFunction name="ramp" inputVarNames="{ time }" coordinates="{ 0, 10 }" values="{ 0, 1 }"/>
    <SymbolicFunction name="height" inputVarNames="{ elementCenter }" variableNames="{ i, j, k }" expression="k + 1"/>
    </Functions><Outputs>)";
  const Case input = read_text(replaced(replaced(sample_deck(), "<Outputs>", functions),
                                        "<SourceFlux", "<SourceFlux functionName=\"both\""));

  const Function& both = *input.sources.at(0).function;

  EXPECT_TRUE(varies_in_space(both));
  EXPECT_EQ(Evaluator(both)({{7, 8, 9, 5}}), 5);
}

}  // namespace
}  // namespace flow3d::test
