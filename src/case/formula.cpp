#include <fmt/format.h>
#include <muParser.h>

#include <cctype>
#include <cmath>
#include <map>

#include "case/function.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace flow3d {
namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

// What GEOS's expressions have beyond muparser's own functions.
const std::map<std::string, Unary> unary_functions = {
    {"ceil", std::ceil},
    {"floor", std::floor},
    {"frac", [](double x) { return x - std::floor(x); }},
    {"isfinite", [](double x) { return std::isfinite(x) ? 1.0 : 0.0; }},
    {"isinf", [](double x) { return std::isinf(x) ? 1.0 : 0.0; }},
    {"isnan", [](double x) { return std::isnan(x) ? 1.0 : 0.0; }},
    {"log", std::log},
    {"recip", [](double x) { return 1 / x; }},
    {"round", [](double x) { return std::floor(x + 0.5); }},
    {"roundeven", std::nearbyint},
    {"trunc", std::trunc}};
const std::map<std::string, Binary> binary_functions = {
    {"copysign", std::copysign}, {"hypot", std::hypot}, {"pow", std::pow}};

Error fault(const mu::ParserError& error) { return bad_input(excerpt(error.GetMsg())); }

/// muparser would take `x = 1` for an assignment.
bool has_lone_equals(const std::string& text) {
  for (std::size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 2)) {
    const bool follows = at > 0 && contains(std::string_view("<>!"), text[at - 1]);
    if (!follows && text[at + 1] != '=') return true;
  }
  return false;
}

}  // namespace

CompiledFormula::CompiledFormula(const Formula& formula)
    : variables_(formula.names.size()), parser_(std::make_unique<mu::Parser>()) {
  if (formula.expression.find("**") != std::string::npos) {
    throw bad_input("a power is written pow(x, 3), not x**3");
  }
  if (contains(formula.expression, ';'))
    throw bad_input("flow3d takes one expression, without statements or var");
  if (has_lone_equals(formula.expression)) throw bad_input("a comparison is written ==, not =");
  try {
    for (const auto& [name, function] : unary_functions) parser_->DefineFun(name, function);
    for (const auto& [name, function] : binary_functions) parser_->DefineFun(name, function);
    parser_->DefineOprt("%", Binary{std::fmod}, mu::prMUL_DIV);
    parser_->DefineInfixOprt("!", Unary{[](double x) { return x == 0 ? 1.0 : 0.0; }});
    for (const auto& [name, value] : {std::pair{"PI", M_PI}, {"E", M_E}}) {
      if (!contains(formula.names, name)) parser_->DefineConst(name, value);
    }
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      parser_->DefineVar(formula.names[k], &variables_[k]);
    }
    parser_->SetExpr(formula.expression);
    parser_->Eval();
  } catch (const mu::ParserError& error) {
    throw fault(error);
  }
  if (parser_->GetNumResults() != 1) {
    throw bad_input("a comma only separates a function's arguments; the decimal mark is a point");
  }
}

CompiledFormula::~CompiledFormula() = default;

double CompiledFormula::operator()(const std::vector<double>& values) {
  std::copy(values.begin(), values.end(), variables_.begin());
  return parser_->Eval();
}

double evaluate_arithmetic(const std::string& text,
                           const std::function<double(const std::string& word)>& value_of) {
  std::string expression;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const unsigned char c = text[at];
    if (std::isalnum(c) == 0 && std::isspace(c) == 0 && !contains(std::string_view(".+-*/()"), c)) {
      throw bad_input(fmt::format("only + - * / ** and ( ) may stand here, not '{}'",
                                  excerpt(text.substr(at, 1))));
    }
    // Merge consecutive signs, as `-$q$` gives with a negative q, since muparser takes only one.
    const auto is_sign = [](char each) { return each == '+' || each == '-'; };
    const std::size_t last =
        is_sign(text[at]) ? expression.find_last_not_of(blanks) : std::string::npos;
    if (last != std::string::npos && is_sign(expression[last])) {
      expression.resize(last + 1);
      expression[last] = expression[last] == text[at] ? '+' : '-';
      continue;
    }
    const bool power = text.compare(at, 2, "**") == 0;
    expression += power ? '^' : text[at];
    at += power ? 1 : 0;
  }

  try {
    mu::Parser parser;
    parser.ClearFun();
    parser.ClearConst();
    parser.SetExpr(expression);
    std::map<std::string, double> words;
    for (const auto& word : parser.GetUsedVar()) words[word.first] = value_of(word.first);
    for (auto& [word, value] : words) parser.DefineVar(word, &value);
    return parser.Eval();
  } catch (const mu::ParserError& error) {
    throw fault(error);
  }
}

}  // namespace flow3d
