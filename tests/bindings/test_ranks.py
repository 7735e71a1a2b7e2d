"""The Python package on several ranks. As a script, this is what each rank does."""

import importlib.util
import unittest
from pathlib import Path

import numpy as np

import flow3d
from problems import diffusion, error, launch, smooth


@unittest.skipUnless(importlib.util.find_spec("mpi4py"), "needs mpi4py")
class Ranks(unittest.TestCase):
    def test_three(self):
        job = launch(3, "-m", "mpi4py", __file__)
        self.assertEqual(job.returncode, 0, job.stderr)
        self.assertEqual(job.stdout.count("done"), 3)


def on_each_rank():
    from mpi4py import MPI
    comm = MPI.COMM_WORLD
    check = unittest.TestCase()
    A, exact = diffusion(50), smooth(2500)
    own = slice(*[0, 1100, 1100, 2500][comm.rank:comm.rank + 2])

    solver = flow3d.Solver(A[own], comm=comm)
    for B in (A, 2 * A, diffusion(50, drift=1)):
        solver.refresh(B[own])
        x, result = solver.solve((B @ exact)[own])
        check.assertLess(error(np.concatenate(comm.allgather(x)), exact), 1e-5)
    with check.assertRaisesRegex(flow3d.InputError, "complex"):
        solver.solve(exact[own] * (1j if comm.rank == 2 else 1))
    with check.assertRaisesRegex(flow3d.InputError, "square"):
        flow3d.Solver(A, comm=comm)
    alone = flow3d.solve(A, (comm.rank + 1) * A @ exact)[0]
    check.assertLess(error(alone, (comm.rank + 1) * exact), 1e-5)

    deck = Path(__file__).parents[2] / "inputs/10x10x10.xml"
    whole, part = flow3d.run(deck), flow3d.run(deck, comm=comm)
    check.assertEqual((comm.allreduce(len(part["id"])), part.report["ranks"]), (1000, 3))
    np.testing.assert_allclose(part["pressure"], whole["pressure"][part["id"]], rtol=1e-7)
    print("done")


if __name__ == "__main__":
    on_each_rank()
