#pragma once

#include <functional>

#include "core/error.hpp"

namespace flow3d {

/// The body of a parallel `main`: starts MPI, runs `work` on every rank, and returns the status.
///
/// If `work` throws, on one rank or on all, a single rank prints the error and calls `on_failure`,
/// and every rank ends with the error's status. `on_failure` must send no messages.
int run_program(const std::function<void()>& work,
                const std::function<void(const Error&)>& on_failure);

/// Detects the launcher of another MPI, or srun without PMI. Each process would then be rank 0 of
/// 1, and run the whole job. Prints the error on the launcher's first rank.
bool launcher_is_foreign();

}  // namespace flow3d
