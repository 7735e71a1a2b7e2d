"""The Python solver, with SciPy."""

import threading
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as spla

import flow3d
from problems import diffusion, error, launch, smooth


class Solving(unittest.TestCase):
    A = diffusion(60)
    x = smooth(3600)
    b = A @ x

    def test_every_format_of_matrix(self):
        A = self.A
        halves = sp.csr_matrix((np.repeat(A.data / 2, 2), np.repeat(A.indices, 2), 2 * A.indptr))
        wide = (A.data, A.indices.astype(np.uint64), A.indptr.astype(np.int64))
        for given in (A, A.tocsc(), A.tocoo(), A.tolil(), A.todok(), A.todia(), A.tobsr((2, 2)),
                      sp.csr_array(A), halves, wide, A.toarray()):
            x, result = flow3d.solve(given, self.b, tol=1e-10)
            self.assertTrue(result.converged)
            self.assertLessEqual(result.residual, 1e-10)
            self.assertLess(error(x, self.x), 1e-7)
        self.assertEqual(halves.nnz, 2 * A.nnz)

    def test_every_form_of_vector(self):
        A = sp.diags([-1, 2, -1], [-1, 0, 1], shape=(9, 9), dtype=np.int8)
        exact = np.arange(1, 10) * np.arange(9, 0, -1) / 2
        for b in ([1] * 9, np.ones(9, np.float32), np.ones(18)[::2], np.ones(9, ">f8"),
                  np.broadcast_to(1.0, 9), np.frombuffer(np.ones(9).tobytes())):
            np.testing.assert_allclose(flow3d.solve(A, b)[0], exact, rtol=1e-7)
        for b in (np.ones((9, 1)), sp.csr_matrix(np.ones((9, 1))).todense(),
                  sp.csr_matrix(np.ones((9, 1)))):
            np.testing.assert_allclose(flow3d.solve(A, b)[0], exact[:, None], rtol=1e-7)

    def test_several_right_hand_sides(self):
        exact = np.column_stack([self.x, 0 * self.x, self.x[::-1] ** 2])
        x, result = flow3d.solve(self.A, self.A @ exact)
        self.assertLess(error(x, exact), 1e-5)
        self.assertEqual([one.iterations > 0 for one in result.columns], [True, False, True])
        self.assertEqual(result.iterations, max(one.iterations for one in result.columns))

    def test_goals(self):
        solver = flow3d.Solver(self.A)
        x, full = solver.solve(self.b)
        self.assertEqual(solver.solve(self.b, x0=x)[1].iterations, 0)
        x, loose = solver.solve(self.b, atol=1e-2)
        self.assertLess(loose.iterations, full.iterations)
        self.assertLess(np.linalg.norm(self.b - self.A @ x), 1e-2)
        with self.assertWarnsRegex(flow3d.SolverWarning, "did not converge"):
            short = solver.solve(self.b, maxiter=2.0, atol=None, project=0)[1]
        self.assertEqual((short.converged, short.reason), (False, "iteration limit"))

    def test_callbacks(self):
        solver = flow3d.Solver(self.A)
        seen = []
        result = solver.solve(self.b, callback=lambda k, residual: seen.append(k) or 0)[1]
        self.assertEqual(seen, list(range(1, result.iterations + 1)))
        result = solver.solve(self.b, callback=lambda k, residual: k < 3)[1]
        self.assertEqual((result.reason, result.iterations), ("stopped", 3))
        with self.assertRaises(ZeroDivisionError):
            solver.solve(self.b, callback=lambda k, residual: 1 / 0)
        with self.assertRaisesRegex(flow3d.InputError, "a callback must not"):
            solver.solve(self.b, callback=lambda k, residual: solver.refresh(diffusion(5)))
        self.assertLess(error(solver.solve(self.b)[0], self.x), 1e-5)

    def test_projection_gives_the_least_squares_solution(self):
        closed = diffusion(12, closed=True)
        for A in (closed, sp.diags(smooth(144)) @ closed):
            with self.assertWarnsRegex(flow3d.SolverWarning, "left out"):
                x, result = flow3d.solve(A, smooth(144), project=True)
            self.assertLess(error(x, np.linalg.pinv(A.toarray(), 1e-12) @ smooth(144)), 1e-6)
            self.assertEqual(len(result.warnings), 1)
        with self.assertRaisesRegex(flow3d.InputError, "has no solution"):
            flow3d.solve(closed, smooth(144))

    def test_refresh_takes_any_matrix_and_changes_none(self):
        first = self.A.copy()
        solver = flow3d.Solver(first)
        levels = solver.levels()
        rougher = diffusion(60, seed=1)
        solver.refresh(rougher)
        self.assertEqual(solver.levels(), levels)
        solver.setup(rougher)
        self.assertNotEqual(solver.levels(), levels)
        self.assertEqual((first != self.A).nnz, 0)
        for A in (rougher, diffusion(31, drift=1), first):
            solver.refresh(A)
            exact = smooth(A.shape[0])
            self.assertLess(error(solver.solve(A @ exact)[0], exact), 1e-5)

    def test_a_hierarchy_that_is_only_applied_is_renewed_once_it_is_slow(self):
        solver = flow3d.Solver(self.A)
        for applications, is_renewed in ((10, False), (12, False), (30, True)):
            levels = solver.levels()
            for _ in range(applications):
                solver.apply(self.b)
            solver.refresh(diffusion(60, seed=applications))
            self.assertEqual(solver.levels() != levels, is_renewed)

    def test_as_preconditioner(self):
        for method, A in ((spla.cg, self.A), (spla.bicg, self.A),
                          (spla.bicgstab, diffusion(60, drift=1))):
            iterates = []
            b = A @ self.x
            x, failure = method(A, b, M=flow3d.Solver(A).as_preconditioner(), atol=0,
                                callback=iterates.append)
            self.assertEqual(failure, 0)
            self.assertLess(len(iterates), 20)
            self.assertLess(error(x, self.x), 1e-3)

    def test_refusals(self):
        A, b = self.A, self.b
        for message, call in {
            "complex128": lambda: flow3d.solve(A * 1j, b),
            "b holds": lambda: flow3d.solve(A, b * 1j),
            "must be square": lambda: flow3d.solve(A[:-1], b[:-1]),
            r"shape \(3599,\)": lambda: flow3d.solve(A, b[1:]),
            "needs the entries": lambda: flow3d.solve(spla.aslinearoperator(A), b),
            "not finite in row 0": lambda: flow3d.solve(A, b * np.nan),
            "masked": lambda: flow3d.solve(A, np.ma.masked_greater(b, 0)),
            "x0 must be": lambda: flow3d.solve(A, b, x0=b[1:]),
            "no method 'minres'": lambda: flow3d.solve(A, b, method="minres"),
            "block size 7": lambda: flow3d.solve(A, b, block_size=7),
            "near-null space has 5": lambda: flow3d.solve(A, b, near_null=np.ones(5)),
            "mpi4py": lambda: flow3d.solve(A, b, comm=0),
        }.items():
            with self.assertRaisesRegex(flow3d.InputError, message):
                call()

    def test_other_threads_go_on_during_a_solve(self):
        A = diffusion(150)
        solver = flow3d.Solver(A, preconditioner="jacobi")
        x = np.zeros(A.shape[0])
        arguments = (1, A @ smooth(len(x)), x, 1e-10, 0.0, None, False, False, None)
        worker = threading.Thread(target=solver._core.solve, args=arguments)
        worker.start()
        states = set()
        while worker.is_alive():
            states.add(x[-1])
        # A GPU build writes a host array only at the end.
        self.assertGreater(len(states), 0 if flow3d.uses_gpu() else 2)

    def test_solves_from_several_threads(self):
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda k: flow3d.solve(k * self.A, self.b)[0], range(1, 9)))
        for k, x in enumerate(found, 1):
            self.assertLess(error(k * x, self.x), 1e-5)

    def test_a_script_needs_no_launcher_and_ends_silently(self):
        job = launch(0, "-c", "import flow3d; kept = flow3d.Solver([[2, -1], [-1, 2]]);"
                     "print(kept.solve([1, 1])[0].round(6))")
        self.assertEqual((job.returncode, job.stdout, job.stderr), (0, "[1. 1.]\n", ""))

    def setUp(self):
        warnings.simplefilter("error", flow3d.SolverWarning)
