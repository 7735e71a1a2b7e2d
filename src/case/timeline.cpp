#include "case/timeline.hpp"

#include <fmt/format.h>

#include <optional>

namespace flow3d {
namespace {

/// Adaptive Simpson quadrature. It splits off centre, so that no period can hide between its
/// points.
template <class Integrand>
class Quadrature {
 public:
  explicit Quadrature(const Integrand& f) : f_(f) {}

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
    const bool rough = std::abs(left + right - whole) > 1e-9 * scale_;
    if (!rough || depth == 50 || --splits_left_ < 0) return left + right;
    const double first = refine(a, c, left, depth + 1);
    return first + refine(c, b, right, depth + 1);
  }

  const Integrand& f_;
  int splits_left_ = 100'000;
  double scale_ = 0;
};

bool is_time(const Function::Input& input) {
  const Variable* variable = std::get_if<Variable>(&input);
  return variable != nullptr && *variable == Variable::time;
}

/// Locates a jump of f in [a, b] by bisection. Returns nullopt if f is only steep there.
template <class Curve>
std::optional<double> find_jump(const Curve& f, double a, double b) {
  const double height = std::abs(f(b) - f(a));
  const auto middle = [&] { return a + (b - a) / 2; };
  while (a < middle() && middle() < b) {
    const double c = middle();
    (std::abs(f(c) - f(a)) > std::abs(f(b) - f(c)) ? b : a) = c;
    if (!(std::abs(f(b) - f(a)) > height / 2)) return std::nullopt;
  }
  // a and b are adjacent doubles. The one with the shorter decimal form is the deck's number.
  return fmt::to_string(a).size() < fmt::to_string(b).size() ? a : b;
}

/// Finds a formula's jumps and bends in time by sampling it, with its other arguments held fixed.
void add_samples(const Function& function, TimeSpan span, Timeline& timeline) {
  constexpr int samples = 100'000;
  Evaluator evaluate(function);
  const auto f = [&](double time) {
    Arguments at;
    at.values.fill(0.618);
    at[Variable::time] = time;
    return evaluate(at);
  };
  const auto time_of = [&](int k) { return span.begin + span.length() * (k + 0.5) / samples; };
  std::vector<double> values(samples);
  for (int k = 0; k < samples; ++k) values[k] = f(time_of(k));
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const double range = *most - *least;

  for (int k = 1, last_bend = 0; k < samples; ++k) {
    const bool is_steep = std::abs(values[k] - values[k - 1]) > 1e-4 * range;
    if (const auto jump = is_steep ? find_jump(f, time_of(k - 1), time_of(k)) : std::nullopt) {
      timeline.jumps.push_back(*jump);
      last_bend = k;
    } else if (std::abs(values[k] - values[last_bend]) > 0.05 * range) {
      timeline.bends.push_back(time_of(last_bend = k));
    }
  }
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
  }
}

void Timeline::add(const Function& function, TimeSpan span) {
  const Table* table = std::get_if<Table>(&function.rule);
  for (std::size_t k = 0; k < function.inputs.size(); ++k) {
    if (const auto* part = std::get_if<1>(&function.inputs[k])) add(**part, span);
    if (!is_time(function.inputs[k])) continue;
    if (table != nullptr) {
      add(*table, k);
    } else if (0 < span.length() && span.length() < 1e99) {
      add_samples(function, span, *this);
    }
  }
}

void Timeline::add(TimeSpan window, const Timeline& within) {
  jumps.insert(jumps.end(), {window.begin, window.end});
  for (const auto list : {&Timeline::jumps, &Timeline::knots, &Timeline::bends}) {
    std::copy_if((within.*list).begin(), (within.*list).end(), std::back_inserter(this->*list),
                 [&](double t) { return window.begin < t && t < window.end; });
  }
}

void Timeline::sort() {
  knots.insert(knots.end(), jumps.begin(), jumps.end());
  bends.insert(bends.end(), knots.begin(), knots.end());
  for (std::vector<double>* moments : {&jumps, &knots, &bends}) {
    std::sort(moments->begin(), moments->end());
    moments->erase(std::unique(moments->begin(), moments->end()), moments->end());
  }
}

double next_after(const std::vector<double>& moments, double time) {
  const auto next = std::upper_bound(moments.begin(), moments.end(), time + rounding_of_time(time));
  return next == moments.end() ? HUGE_VAL : *next;
}

double mean_over(TimeSpan span, const std::vector<double>& bends, Evaluator& evaluate,
                 Arguments at) {
  const auto f = [&](double time) {
    at[Variable::time] = time;
    return evaluate(at);
  };
  const bool is_table = std::holds_alternative<Table>(evaluate.function().rule);
  Quadrature quadrature(f);
  double mean = 0;
  for (double a = span.begin; a < span.end;) {
    const double b = std::min(next_after(bends, a), span.end);
    mean += is_table ? (b - a) / span.length() * f(a + (b - a) / 2)
                     : quadrature.over(a, b) / span.length();
    a = b;
  }
  return mean;
}

}  // namespace flow3d
