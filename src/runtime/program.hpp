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

/// Under the launcher of another MPI, or under srun without PMI, each process takes itself for the
/// only one, and the job would run once for each. Says so on the launcher's first rank.
bool launcher_is_foreign();

}  // namespace flow3d
