#pragma once

// Arithmetic from text, by muparser. A fault in the text is thrown as bad input, without a place.

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace mu {
class Parser;
}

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

}  // namespace flow3d
