"""Solves and their gradients in PyTorch, against its dense solver."""

import unittest
import warnings

import numpy as np

import flow3d
from problems import diffusion, error, smooth

try:
    import torch
except ImportError:
    torch = None


@unittest.skipUnless(torch, "needs PyTorch")
class Torch(unittest.TestCase):
    def setUp(self):
        warnings.filterwarnings("ignore", "Sparse")
        self.device = "cuda" if flow3d.uses_gpu() and torch.cuda.is_available() else "cpu"

    def tensor(self, array, **options):
        return torch.tensor(array, device=self.device, **options)

    def test_every_layout(self):
        A, exact = diffusion(20, drift=1), smooth(400)
        dense, b = self.tensor(A.toarray()), self.tensor(A @ exact)
        for given in (dense.to_sparse_csr(), dense.to_sparse(), dense.to_sparse_csc(), dense, A):
            x, _ = flow3d.solve(given, b)
            self.assertEqual(x.device, b.device)
            self.assertLess(error(x.cpu().numpy(), exact), 1e-6)

    def gradients(self, A, shape, solve):
        values = self.tensor(A.data, requires_grad=True)
        b = self.tensor(np.cos(np.arange(np.prod(shape))).reshape(shape), requires_grad=True)
        entries = self.tensor(np.array(A.nonzero())).long()
        (solve(entries, values, b) ** 3).sum().backward()
        return np.concatenate([values.grad.cpu().numpy(), b.grad.cpu().numpy().ravel()])

    def test_gradients(self):
        for A in (diffusion(12), diffusion(12, drift=2), -diffusion(12)):
            pattern = self.tensor(A.indices), self.tensor(A.indptr)

            def dense(entries, values, b):
                return torch.linalg.solve(torch.sparse_coo_tensor(entries, values).to_dense(), b)

            def from_arrays(entries, values, b):
                return flow3d.solve((values, *pattern), b, 1e-12)[0]

            def from_coo(entries, values, b):
                return flow3d.solve(torch.sparse_coo_tensor(entries, values), b, 1e-12)[0]

            def refreshed_since(entries, values, b):
                solver = flow3d.Solver((values, *pattern))
                x = solver.solve(b, 1e-12)[0]
                for factor in (2, 3):
                    solver.refresh((factor * values, *pattern))
                return x

            for shape in ((144,), (144, 2)):
                for solve in (from_arrays, from_coo, refreshed_since):
                    self.assertLess(error(self.gradients(A, shape, solve),
                                          self.gradients(A, shape, dense)), 1e-8)

    def test_the_gradient_for_a_singular_matrix_of_scipys(self):
        A = diffusion(10, closed=True)
        b = self.tensor(A @ smooth(100), requires_grad=True)
        flow3d.solve(A, b, 1e-11)[0][7].backward()
        self.assertLess(error(b.grad.cpu().numpy(), np.linalg.pinv(A.toarray(), 1e-12)[7]), 1e-7)

    def test_a_gradient_that_would_be_wrong_is_refused(self):
        A = diffusion(10)
        b = self.tensor(smooth(100), requires_grad=True)
        values = self.tensor(A.data, requires_grad=True)
        solver = flow3d.Solver((values, self.tensor(A.indices), self.tensor(A.indptr)))
        with torch.no_grad():
            values *= 2
        scaled = diffusion(10, closed=True).multiply(smooth(100)[:, None])
        for message, call in {
            "have changed": lambda: solver.solve(b),
            "detach r": lambda: solver.apply(b),
            "dense": lambda: flow3d.solve(self.tensor(A.toarray(), requires_grad=True), b),
            "singular and unsymmetric": lambda: flow3d.solve(scaled, b, project=True),
        }.items():
            with self.assertRaisesRegex(flow3d.InputError, message):
                call()
