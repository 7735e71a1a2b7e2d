"""The plug-in, in a program that knows nothing of flow3d. As a script, this is that program."""

import json
import os
import sys
import unittest

import numpy as np

from problems import diffusion, launch, smooth


class PlugIn(unittest.TestCase):
    def solve(self, ranks, options):
        job = launch(ranks, __file__, "-dll_append", os.environ["FLOW3D_PLUG_IN"], "-pc_type",
                     "flow3d", "-ksp_view", *options.split())
        solves = [json.loads(line) for line in job.stdout.splitlines() if line.startswith("{")]
        return job, solves

    def expect_solved(self, ranks, options, error):
        job, solves = self.solve(ranks, options)
        self.assertEqual((job.returncode, len(solves)), (0, 3), job.stderr)
        for solve in solves:
            self.assertGreater(solve["reason"], 0, options)
            self.assertLess(solve["iterations"], 50, options)
            self.assertLess(solve["error"], error, options)
        return job.stdout

    def test_new_values_are_refreshed_and_a_new_pattern_is_set_up(self):
        for ranks in (0, 3):
            view = self.expect_solved(ranks, "-ksp_type cg -ksp_rtol 1e-9", 1e-7)
            self.assertRegex(view, "(?s)1 setups, 0 refreshes.*1 setups, 1 ref.*2 setups, 1 ref")
            self.assertIn("aggregation multigrid", view)

    def test_methods_that_need_a_linear_cycle_reach_their_tolerance(self):
        for method in ("gmres", "bcgs"):
            for side in ("left", "right"):
                self.expect_solved(2, f"-ksp_rtol 1e-12 -ksp_type {method} -ksp_pc_side {side}",
                                   1e-10)

    def test_cgs_never_converges_falsely(self):
        # Whether it stalls depends on the machine's rounding.
        for side in ("left", "right"):
            job, solves = self.solve(
                2, f"-ksp_rtol 1e-12 -ksp_type cgs -ksp_pc_side {side} -ksp_max_it 50")
            errors = [solve["error"] for solve in solves if solve["reason"] > 0]
            self.assertTrue(errors, job.stderr)
            self.assertLess(max(errors), 1e-10)

    def test_boomeramg_takes_up_new_values(self):
        self.expect_solved(0, "-pc_flow3d_solver hypre -ksp_rtol 1e-10", 1e-7)

    def test_values_that_are_not_finite_fail_one_solve(self):
        job, solves = self.solve(2, "-factor nan")
        self.assertEqual([solve["reason"] > 0 for solve in solves], [True, False, True], job.stderr)

    def test_other_formats_and_options(self):
        self.expect_solved(2, "-format sbaij -ksp_type bicg -ksp_rtol 1e-9", 1e-7)
        view = self.expect_solved(0, "-pc_flow3d_solver kokkos -pc_flow3d_block_size 2", 1e-3)
        self.assertIn("kokkos, cg", view)

    def test_a_refusal_is_an_error_of_petscs(self):
        job, _ = self.solve(2, "-pc_flow3d_solver fast")
        self.assertNotEqual(job.returncode, 0)
        self.assertIn("flow3d: there is no back end 'fast'", job.stderr)


def program():
    import petsc4py
    petsc4py.init(sys.argv)
    from petsc4py import PETSc

    def matrix(whole):
        first, end = PETSc.Vec().createMPI(whole.shape[0], bsize=2).getOwnershipRange()
        own = whole[first:end]
        A = PETSc.Mat().createAIJ([(end - first, None)] * 2, csr=(
            own.indptr.astype(PETSc.IntType), own.indices.astype(PETSc.IntType), own.data))
        A.setOption(PETSc.Mat.Option.SYMMETRIC, True)
        return A.convert(PETSc.Options().getString("format", "aij"))

    def solve(A):
        exact, b = A.createVecs()
        exact.array = smooth(exact.size)[slice(*exact.getOwnershipRange())]
        A.mult(exact, b)
        x = exact.duplicate()
        ksp.setOperators(A)
        ksp.solve(b, x)
        error = (x - exact).norm() / np.sqrt(x.size)
        PETSc.Sys.Print(json.dumps({"reason": ksp.getConvergedReason(), "iterations": ksp.its,
                                    "error": error}))

    ksp = PETSc.KSP().create()
    ksp.setFromOptions()
    A = matrix(diffusion(80))
    solve(A)
    A.scale(float(PETSc.Options().getString("factor", "3")))
    solve(A)
    solve(matrix(diffusion(80) + 0.01 * diffusion(80) @ diffusion(80)))


if __name__ == "__main__":
    program()
