#pragma once

// The values of a specification's function at cells and faces, on the host.

#include <fmt/format.h>

#include <cmath>

#include "case/specification.hpp"
#include "core/host_loops.hpp"
#include "mesh/sets.hpp"

namespace flow3d {

struct PointValue {
  double operator()(Evaluator& function, const Arguments& at) const { return function(at); }
};

/// use(k, scale * value_of(function, arguments_of(k))) for k from 0 up to count, in any order.
/// A value that is not finite is thrown as bad input.
template <class ArgumentsOf, class Use, class ValueOf = PointValue>
void sample(const Specification& entry, std::size_t count, const ArgumentsOf& arguments_of,
            const Use& use, const ValueOf& value_of = {}) {
  if (!entry.function) return for_each_on_host(count, [&](std::size_t k) { use(k, entry.scale); });
  in_chunks(count, [&](std::size_t begin, std::size_t end) {
    Evaluator function(*entry.function);
    for (std::size_t k = begin; k < end; ++k) {
      const Arguments at = arguments_of(k);
      const double value = entry.scale * value_of(function, at);
      if (!std::isfinite(value)) {
        const std::string place = fmt::format(" and ({:g}, {:g}, {:g})", at[Variable::x],
                                              at[Variable::y], at[Variable::z]);
        throw bad_input(
            entry.where,
            fmt::format("'{}' has no finite value at {:g} s{}; check its function", entry.name,
                        at[Variable::time], varies_in_space(*entry.function) ? place : ""));
      }
      use(k, value);
    }
  });
}

inline Arguments arguments_at(const Vec3& point, double time = 0) {
  return {{point[0], point[1], point[2], time}};
}

/// Throws if a table in the entry's function varies along x, y or z, but its range there contains
/// no centre of a cell or of a given side, so that only its end values would be used. Collective.
void check_table_ranges(const Mesh& mesh, const Specification& entry, const Selection& sides = {});

}  // namespace flow3d
