#pragma once

// SIGTERM, by which a batch system announces the end of a job.

#include <mpi.h>

namespace flow3d {

/// From now on, the signal is only noted.
void defer_termination();

/// Whether any rank has had it. Collective.
bool termination_requested(MPI_Comm comm);

}  // namespace flow3d
