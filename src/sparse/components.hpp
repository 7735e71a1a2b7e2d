#pragma once

#include <optional>

#include "sparse/survey.hpp"

namespace flow3d {

/// The label of a row that is connected to one without the trait.
inline constexpr GlobalIndex open_row = -1;

/// Finds the connected components of a matrix in which every row has the trait. Each owned row gets
/// its component's first row, or `open_row`. If no rank has such a component, there is no list.
/// Collective.
std::optional<std::vector<GlobalIndex>> label_closed_rows(const Matrix& A, const Survey& survey,
                                                          Trait trait, Arena& arena);

}  // namespace flow3d
