#include "case/function.hpp"

#include <algorithm>

namespace flow3d {
namespace {

template <class Test>
bool any_variable(const Function& function, const Test& test) {
  return std::any_of(function.inputs.begin(), function.inputs.end(), [&](const auto& input) {
    const Variable* variable = std::get_if<Variable>(&input);
    return variable != nullptr ? test(*variable) : any_variable(*std::get<1>(input), test);
  });
}

}  // namespace

bool depends_on(const Function& function, Variable variable) {
  return any_variable(function, [=](Variable each) { return each == variable; });
}

bool varies_in_space(const Function& function) {
  return any_variable(function, [](Variable each) { return each != Variable::time; });
}

bool reads_cell_fields(const Function& function) {
  return any_variable(function, [](Variable each) { return each > Variable::time; });
}

Evaluator::Evaluator(const Function& function)
    : function_(&function), inputs_(function.inputs.size()) {
  for (const Function::Input& input : function.inputs) {
    if (const auto* part = std::get_if<1>(&input)) parts_.emplace_back(**part);
  }
  if (const Formula* formula = std::get_if<Formula>(&function.rule)) {
    formula_ = std::make_unique<CompiledFormula>(*formula);
  }
}

double Evaluator::operator()(const Arguments& arguments) {
  auto part = parts_.begin();
  for (std::size_t k = 0; k < inputs_.size(); ++k) {
    const Variable* variable = std::get_if<Variable>(&function_->inputs[k]);
    inputs_[k] = variable != nullptr ? arguments[*variable] : (*part++)(arguments);
  }
  return formula_ ? (*formula_)(inputs_)
                  : interpolate(std::get<Table>(function_->rule), inputs_.data());
}

double value_at(const Function& function, double time) {
  Arguments arguments;
  arguments[Variable::time] = time;
  return Evaluator(function)(arguments);
}

}  // namespace flow3d
