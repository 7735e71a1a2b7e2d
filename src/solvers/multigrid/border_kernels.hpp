#pragma once

#include "solvers/multigrid/border.hpp"

namespace flow3d::multigrid {

/// values[index_k], on the host.
std::vector<int> pick(const Array<const int>& values, const Array<const int>& index, Arena& arena);

/// Sets `has_row`, and clears `flow`.
void mark_rows(const Border& border);

/// Sets each t to the sum of factor * values[source], and adds those of loops to the leaks.
template <class T>
void sum_sources(const Border& border, T factor, const T* values, const Array<float>& leak);

/// Sets each node's `flow` to the sum of its |t|.
void sum_conductances(const Border& border);

}  // namespace flow3d::multigrid
