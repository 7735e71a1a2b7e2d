// <Functions>

#include <fmt/format.h>

#include <utility>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// The most functions in a composite, counting each as often as it is used.
constexpr int max_parts = 1000;

/// The fields that a function can read, each as one variable or three.
Catalogue<std::vector<Variable>> known_inputs(const Case& input) {
  using V = Variable;
  Catalogue<std::vector<V>> known{
      {"time", "elementCenter", "faceCenter", "pressure", "elementVolume", "netToGross"},
      {{V::time},
       {V::x, V::y, V::z},
       {V::x, V::y, V::z},
       {V::pressure},
       {V::volume},
       {V::net_to_gross}}};
  for (const Region& region : input.regions) {
    if (!region.simulated) continue;
    known.add(region.porosity_name + "_referencePorosity", {V::porosity});
    if (region.material.permeability.kind == PermeabilityLaw::Kind::constant) {
      known.add(region.permeability_name + "_permeability", {V::kx, V::ky, V::kz});
    }
  }
  return known;
}

std::size_t arity(const Function& function) {
  const Table* table = std::get_if<Table>(&function.rule);
  return table != nullptr ? table->axes.size() : std::get<Formula>(function.rule).names.size();
}

int parts_of(const Function& function) {
  int count = 1;
  for (const Function::Input& input : function.inputs) {
    if (const auto* part = std::get_if<1>(&input)) count += parts_of(**part);
  }
  return count;
}

Formula read_formula(const Element& element) {
  const Attribute& expression = require(element, "expression");
  const Attribute& names = require(element, "variableNames");
  Formula formula{expression.value, value_of<std::vector<std::string>>(names)};
  for (const std::string& name : formula.names) {
    if (std::count(formula.names.begin(), formula.names.end(), name) > 1) {
      throw bad_value(names, fmt::format("'{}' stands twice", excerpt(name)));
    }
  }
  try {
    const CompiledFormula trial(formula);
  } catch (const Error& error) {
    throw bad_value(expression, error.what());
  }
  return formula;
}

/// Reads each function when it is first needed, since a composite may name a later one.
class Reader {
 public:
  Reader(const Elements& elements, const Case& input)
      : elements_(elements), known_(known_inputs(input)), functions_{names_of(elements), {}} {
    functions_.items.resize(elements.size());
  }

  Functions read_all() {
    for (std::size_t k = 0; k < elements_.size(); ++k) function(static_cast<int>(k));
    return functions_;
  }

 private:
  std::shared_ptr<const Function> function(int index) {
    auto& stored = functions_.items[index];
    if (stored) return stored;
    const Element& element = *elements_[index];
    open_.push_back(index);
    Function made{{}, read_inputs(element)};
    if (element.tag == "TableFunction") {
      made.rule = read_table(element);
    } else {
      made.rule = read_formula(element);
    }
    if (element.tag == "CompositeFunction") {
      take_parts(require(element, "functionNames"), made);
    } else if (!made.inputs.empty() && made.inputs.size() != arity(made)) {
      throw bad_value(require(element, "inputVarNames"),
                      fmt::format("these are {} numbers (a centre is 3), but the function takes {}",
                                  made.inputs.size(), arity(made)));
    }
    open_.pop_back();
    return stored = std::make_shared<const Function>(std::move(made));
  }

  std::vector<Function::Input> read_inputs(const Element& element) const {
    std::vector<Function::Input> inputs;
    const Attribute* list = find(element, "inputVarNames");
    if (list == nullptr) return inputs;
    // Only a table of viscosities has this input, and that is read as a curve.
    if (value_of<std::vector<std::string>>(*list) == std::vector<std::string>{"temperature"})
      return inputs;
    for (const std::string& name : value_of<std::vector<std::string>>(*list)) {
      const std::vector<Variable>& variables = known_.at(*list, name, "input");
      inputs.insert(inputs.end(), variables.begin(), variables.end());
    }
    return inputs;
  }

  /// Each part reads its own inputs, unless the composite's is the time alone.
  void take_parts(const Attribute& list, Function& composite) {
    const std::vector<Function::Input> time{Variable::time};
    const bool of_time = std::exchange(composite.inputs, {}) == time;
    int parts = 1;
    for (const std::string& name : value_of<std::vector<std::string>>(list)) {
      const int index = look_up(list, name, "function", functions_.names);
      if (contains(open_, index)) throw bad_value(list, fmt::format("'{}' contains itself", name));
      std::shared_ptr<const Function> part = open_.size() < max_parts ? function(index) : nullptr;
      if (part) parts += parts_of(*part);
      if (!part || parts > max_parts) {
        throw bad_value(list, fmt::format("a composite may have {} parts in all", max_parts));
      }
      if (of_time && arity(*part) == 1 && parts_of(*part) == 1) {
        part = std::make_shared<const Function>(Function{part->rule, time});
      }
      if (part->inputs.size() != arity(*part) || (of_time && varies_in_space(*part))) {
        throw bad_value(list, fmt::format("'{}' {}", name,
                                          of_time ? "must take the time alone, as this does"
                                                  : "needs inputVarNames"));
      }
      composite.inputs.emplace_back(part);
    }
    if (composite.inputs.size() != arity(composite)) {
      throw bad_value(list,
                      fmt::format("give one for each of the {} variableNames", arity(composite)));
    }
  }

  Elements elements_;
  Catalogue<std::vector<Variable>> known_;
  Functions functions_;
  std::vector<int> open_;
};

std::shared_ptr<const Function> named_by(const Element& element, std::string_view name,
                                         const Functions& functions) {
  std::string function;
  read(element, name, function);
  return function.empty() ? nullptr : functions.at(require(element, name), function, "function");
}

}  // namespace

Functions read_functions(const Element& root, const Case& input) {
  return Reader(members(root, "Functions"), input).read_all();
}

std::shared_ptr<const Function> read_function(const Element& element, std::string_view name,
                                              const Functions& functions) {
  std::shared_ptr<const Function> function = named_by(element, name, functions);
  if (function && function->inputs.size() != arity(*function)) {
    throw bad_value(
        require(element, name),
        "that function needs inputVarNames, such as { time }, other than the temperature");
  }
  return function;
}

std::optional<Table> read_curve(const Element& element, std::string_view name,
                                Interpolation interpolation, const Functions& functions) {
  const std::shared_ptr<const Function> function = named_by(element, name, functions);
  if (!function) return std::nullopt;
  const Table* table = std::get_if<Table>(&function->rule);
  if (table == nullptr || table->axes.size() != 1 || table->interpolation != interpolation) {
    throw bad_value(
        require(element, name),
        fmt::format("it must name a <TableFunction> with one axis and interpolation=\"{}\"",
                    interpolation == Interpolation::lower ? "lower" : "linear"));
  }
  return *table;
}

}  // namespace flow3d::deck
