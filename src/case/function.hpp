#pragma once

// Functions of position, time and cell fields: tables, and formulas that muparser evaluates. An
// error in a formula's text is thrown as bad input, without a location in the deck.

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "case/table.hpp"

namespace mu {

class Parser;
}  // namespace mu

namespace flow3d {

/// An expression with C's operators and functions, of named variables.
struct Formula {
  std::string expression;
  std::vector<std::string> names;
};

/// A formula that is ready to evaluate, for one thread.
class CompiledFormula {
 public:
  explicit CompiledFormula(const Formula& formula);
  ~CompiledFormula();
  CompiledFormula(const CompiledFormula&) = delete;
  CompiledFormula& operator=(const CompiledFormula&) = delete;

  /// Takes a value for each name.
  double operator()(const std::vector<double>& values);

 private:
  std::vector<double> variables_;
  std::unique_ptr<mu::Parser> parser_;
};

/// Numbers, words, + - * / ** and parentheses, with Python's precedence.
double evaluate_arithmetic(const std::string& text,
                           const std::function<double(const std::string& word)>& value_of);

/// What a function can depend on: the centre of a cell or face, the time, and a cell's fields.
enum class Variable { x, y, z, time, pressure, volume, porosity, net_to_gross, kx, ky, kz };

/// A value for each variable.
struct Arguments {
  std::array<double, static_cast<int>(Variable::kz) + 1> values{};

  double& operator[](Variable variable) { return values[static_cast<int>(variable)]; }
  double operator[](Variable variable) const { return values[static_cast<int>(variable)]; }
};

/// A table or a formula, whose inputs are variables or other functions.
struct Function {
  using Input = std::variant<Variable, std::shared_ptr<const Function>>;

  std::variant<Table, Formula> rule;
  std::vector<Input> inputs;
};

bool depends_on(const Function& function, Variable variable);

/// Whether it depends on more than the time.
bool varies_in_space(const Function& function);

/// Whether it depends on more than the time and the centre.
bool reads_cell_fields(const Function& function);

/// A function that is ready to evaluate, for one thread.
class Evaluator {
 public:
  /// The function must outlive it.
  explicit Evaluator(const Function& function);

  double operator()(const Arguments& arguments);
  const Function& function() const { return *function_; }

 private:
  const Function* function_;
  std::vector<Evaluator> parts_;
  std::unique_ptr<CompiledFormula> formula_;
  std::vector<double> inputs_;
};

/// For a function of time alone.
double value_at(const Function& function, double time);

}  // namespace flow3d
