#pragma once

#include "flow/assembly.hpp"

namespace flow3d {

/// Writes PREFIX_A.mtx and PREFIX_b.mtx. Whatever the partition, the rows are the cells by id, and
/// then the wells. Collective.
void dump_system(const std::string& prefix, const Mesh& mesh, const Pattern& pattern,
                 const LinearSystem& system);

}  // namespace flow3d
