/* -x'' = 1 on 1000 points, with x = 0 beyond both ends.
   mpicc poisson.c $(pkg-config --cflags --libs flow3d) */

#include <flow3d/solver.h>
#include <stdio.h>

enum { n = 1000 };

int main(void) {
  int32_t offsets[n + 1] = {0}, columns[3 * n], k = 0;
  double values[3 * n], b[n], x[n];
  for (int i = 0; i < n; ++i) {
    for (int j = i > 0 ? i - 1 : 0; j <= i + 1 && j < n; ++j, ++k) {
      columns[k] = j;
      values[k] = i == j ? 2 : -1;
    }
    offsets[i + 1] = k;
    b[i] = 1;
  }

  const flow3d_csr A = {
      .rows = n, .entries = k, .offsets = offsets, .columns = columns, .values = values};
  flow3d_solver* solver = NULL;
  flow3d_result result;
  flow3d_status status = flow3d_create(&solver, &A, NULL, MPI_COMM_SELF);
  if (status == FLOW3D_SUCCESS) status = flow3d_setup(solver);
  if (status == FLOW3D_SUCCESS) status = flow3d_solve(solver, 1, b, x, NULL, &result);
  if (status == FLOW3D_SUCCESS) {
    printf("converged in %d iterations; x[0] = %g\n", result.iterations, x[0]); /* 500 */
  } else {
    fprintf(stderr, "error: %s\n", flow3d_error());
  }
  flow3d_destroy(solver);
  return status;
}
