#include "deck/timeline.hpp"

namespace flow3d {
namespace {

/// Adaptive Simpson quadrature. It splits off centre, so that no period can hide between its
/// points.
template <class Integrand>
class Quadrature {
 public:
  /// A pulse can still hide, unless it is as long as the pieces at the least depth.
  Quadrature(const Integrand& f, int least_depth) : f_(f), least_depth_(least_depth) {}

  double over(double a, double b) { return refine(a, b, rule(a, b), 0); }

 private:
  /// The outer points lie just inside, since f may jump or be infinite at an end.
  double rule(double a, double b) const {
    const double inset = 1e-6 * (b - a);
    return (b - a) / 6 * (f_(a + inset) + 4 * f_(a + (b - a) / 2) + f_(b - inset));
  }

  double refine(double a, double b, double whole, int depth) {
    const double c = a + 0.45 * (b - a);
    const double left = rule(a, c);
    const double right = rule(c, b);
    scale_ = std::max(scale_, std::abs(left) + std::abs(right));
    const bool rough = depth < least_depth_ || std::abs(left + right - whole) > 1e-9 * scale_;
    if (!rough || depth == 50 || --splits_left_ < 0) return left + right;
    const double first = refine(a, c, left, depth + 1);
    return first + refine(c, b, right, depth + 1);
  }

  const Integrand& f_;
  int least_depth_;
  int splits_left_ = 100'000;
  double scale_ = 0;
};

bool is_time(const Function::Input& input) {
  const Variable* variable = std::get_if<Variable>(&input);
  return variable != nullptr && *variable == Variable::time;
}

}  // namespace

void Timeline::add(const Table& table, std::size_t axis) {
  const std::vector<double>& t = table.axes[axis];
  knots.insert(knots.end(), t.begin(), t.end());
  for (std::size_t k = 1; k < t.size() && table.interpolation != Interpolation::linear; ++k) {
    if (table.axes.size() == 1 && table.values[k] == table.values[k - 1]) continue;
    const double jump = table.interpolation == Interpolation::lower   ? t[k]
                        : table.interpolation == Interpolation::upper ? t[k - 1]
                                                                      : (t[k - 1] + t[k]) / 2;
    jumps.push_back(jump);
    knots.push_back(jump);
  }
}

void Timeline::add(const Function& function) {
  const Table* table = std::get_if<Table>(&function.rule);
  for (std::size_t k = 0; k < function.inputs.size(); ++k) {
    if (const auto* part = std::get_if<1>(&function.inputs[k])) add(**part);
    if (table != nullptr && is_time(function.inputs[k])) add(*table, k);
  }
}

void Timeline::add(TimeSpan window, const Timeline& within) {
  for (const auto& [own, other] : {std::pair{&jumps, &within.jumps}, {&knots, &within.knots}}) {
    own->insert(own->end(), {window.begin, window.end});
    std::copy_if(other->begin(), other->end(), std::back_inserter(*own),
                 [&](double t) { return window.begin < t && t < window.end; });
  }
}

void Timeline::sort() {
  for (std::vector<double>* moments : {&jumps, &knots}) {
    std::sort(moments->begin(), moments->end());
    moments->erase(std::unique(moments->begin(), moments->end()), moments->end());
  }
}

double next_after(const std::vector<double>& moments, double time) {
  const auto next = std::upper_bound(moments.begin(), moments.end(), time + rounding_of_time(time));
  return next == moments.end() ? HUGE_VAL : *next;
}

double mean_over(TimeSpan span, const std::vector<double>& knots, Evaluator& evaluate,
                 Arguments at) {
  const auto f = [&](double time) {
    at[Variable::time] = time;
    return evaluate(at);
  };
  const bool is_table = std::holds_alternative<Table>(evaluate.function().rule);
  Quadrature quadrature(f, varies_in_space(evaluate.function()) ? 0 : 6);
  double mean = 0;
  for (double a = span.begin; a < span.end;) {
    const double b = std::min(next_after(knots, a), span.end);
    mean += is_table ? (b - a) / span.length() * f(a + (b - a) / 2)
                     : quadrature.over(a, b) / span.length();
    a = b;
  }
  return mean;
}

}  // namespace flow3d
