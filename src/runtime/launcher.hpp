#pragma once

namespace flow3d {

/// Under the launcher of another MPI, or under srun without PMI, each process takes itself for the
/// only one, and the job would run once for each. Says so on the launcher's first rank.
bool launcher_is_foreign();

}  // namespace flow3d
