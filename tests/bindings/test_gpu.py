"""CuPy's arrays and streams."""

import unittest

import flow3d
from problems import diffusion, error, smooth

try:
    import cupy
    import cupyx.scipy.sparse as sparse
    import cupyx.scipy.sparse.linalg as linalg
except ImportError:
    cupy = None


@unittest.skipUnless(cupy and flow3d.uses_gpu(), "needs CuPy and a GPU build")
class CuPy(unittest.TestCase):
    def setUp(self):
        self.A = sparse.csr_matrix(diffusion(200))
        self.x = cupy.asarray(smooth(40_000))
        self.b = self.A @ self.x

    def test_every_format(self):
        for A in (self.A, self.A.tocoo(), self.A.tocsc(), self.A.get()):
            x, _ = flow3d.solve(A, self.b)
            self.assertIsInstance(x, cupy.ndarray)
            self.assertLess(error(x, self.x), 1e-5)
        self.assertLess(error(flow3d.solve(self.A, self.b.get())[0], self.x.get()), 1e-5)

    def test_values_are_used_in_place_and_never_overwritten(self):
        solver = flow3d.Solver(self.A)
        self.A.data *= 2
        with self.assertRaisesRegex(flow3d.InputError, "call refresh"):
            solver.solve(self.b)
        for factor, A in ((2, self.A), (6, 3 * self.A), (8, 4 * self.A)):
            solver.refresh(A)
            self.assertLess(error(factor * solver.solve(self.b)[0], self.x), 1e-5)
        self.assertLess(error(self.A @ self.x, 2 * self.b), 1e-10)

    def test_a_cycle_takes_its_turn_in_a_stream_without_waiting(self):
        solver = flow3d.Solver(self.A)
        expected = solver.apply(self.b)
        delay = cupy.RawKernel("""extern "C" __global__ void delay(long long cycles) {
            for (long long start = clock64(); clock64() - start < cycles;) {} }""", "delay")
        cupy.cuda.Device().synchronize()
        with cupy.cuda.Stream(non_blocking=True) as stream:
            # The first pass loads the kernels, and fills CuPy's pool with other values.
            for factor, cycles in ((2, 0), (4, 0), (8, 10**9)):
                delay((1,), (1,), (cupy.int64(cycles),))
                z = solver.apply(factor * self.b) / factor
                was_done = stream.done
            self.assertFalse(was_done)
            self.assertEqual(error(z, expected), 0)

    def test_as_preconditioner(self):
        iterates = []
        x, failure = linalg.cg(self.A, self.b, M=flow3d.Solver(self.A).as_preconditioner(),
                               callback=iterates.append)
        self.assertEqual(failure, 0)
        self.assertLess(len(iterates), 20)
        self.assertLess(error(x, self.x), 1e-3)
