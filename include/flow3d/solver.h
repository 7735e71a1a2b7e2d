#ifndef FLOW3D_SOLVER_H
#define FLOW3D_SOLVER_H

/* flow3d's sparse solver, for C99. Each call is that of solver.hpp, and docs/bindings.md has what
   differs. In the structs that you fill, 0 or NULL asks for the default. */

#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  FLOW3D_SUCCESS = 0,
  FLOW3D_BUG = 1,
  FLOW3D_BAD_INPUT = 2,
  FLOW3D_NO_CONVERGENCE = 3,
  FLOW3D_MACHINE = 4,
  FLOW3D_STOPPED = 143 /* By the callback. */
} flow3d_status;

/* This rank's rows, with global columns. The solver keeps referring to the arrays. */
typedef struct {
  int64_t rows, entries;
  const int32_t *offsets, *columns;
  const double* values;
  const int64_t *offsets_64, *columns_64; /* Either may stand in for its 32-bit array. */
  int first_index;                        /* What offsets and columns count from: 0 or 1. */
  int on_device;                          /* Whether these arrays and all vectors are on the GPU. */
} flow3d_csr;

typedef struct {
  const char *backend, *method, *preconditioner; /* Such as "hypre", "cg" and "amg". */
  int block_size;
} flow3d_options;

typedef struct {
  double tolerance, absolute_tolerance; /* If both are 0, the tolerance is 1e-8. */
  int max_iterations;
  int from_x;  /* Whether x holds a first guess. */
  int project; /* Whether to leave out the part of b that a singular matrix cannot reach. */
  int (*callback)(int iteration, double residual, void* context); /* Returns 0 to stop. */
  void* context;
} flow3d_goal;

typedef struct {
  int converged, iterations;
  double residual, initial_residual; /* |b - A x| / |b| */
} flow3d_result;

typedef struct flow3d_solver flow3d_solver;

flow3d_status flow3d_create(flow3d_solver** solver, const flow3d_csr* A,
                            const flow3d_options* options, MPI_Comm comm);
void flow3d_destroy(flow3d_solver* solver);

flow3d_status flow3d_set_near_null_space(flow3d_solver* solver, int count, const double* vectors);
flow3d_status flow3d_setup(flow3d_solver* solver);
flow3d_status flow3d_refresh(flow3d_solver* solver);

/* For `count` right-hand sides, one after the other. `results` is NULL, or has room for as many. */
flow3d_status flow3d_solve(flow3d_solver* solver, int count, const double* b, double* x,
                           const flow3d_goal* goal, flow3d_result* results);

/* z = M^-1 r. The second takes its turn in a cudaStream_t, and does not wait for the GPU. */
flow3d_status flow3d_apply(flow3d_solver* solver, const double* r, double* z);
flow3d_status flow3d_apply_in_stream(flow3d_solver* solver, const double* r, double* z,
                                     void* stream);

/* Lines of text, which last until the solver's next call. The warnings are the last solve's. */
const char* flow3d_explanation(flow3d_solver* solver);
const char* flow3d_warnings(const flow3d_solver* solver);

/* Why this thread's last call did not return FLOW3D_SUCCESS. */
const char* flow3d_error(void);

int flow3d_uses_gpu(void);

#ifdef __cplusplus
}
#endif

#endif
