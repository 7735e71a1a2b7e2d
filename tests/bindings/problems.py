"""Matrices with known solutions, and a way to run a test on several ranks."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import scipy.sparse as sp


def diffusion(n, seed=0, closed=False, drift=0.0):
    """Two-point fluxes on n x n cells of rough rock. `drift` adds upwinded convection."""
    random = np.random.default_rng(seed)
    step = sp.diags([-1.0, 1.0], [0, 1], shape=(n - 1, n))
    gradient = sp.vstack([sp.kron(step, sp.identity(n)), sp.kron(sp.identity(n), step)])
    A = gradient.T @ sp.diags(np.exp(random.normal(size=gradient.shape[0]))) @ gradient
    if not closed:
        A = A + sp.diags((np.arange(n * n) < n) * 1.0)
    if drift:
        A = A + drift * sp.kron(sp.diags([1.0, -1.0], [0, -1], shape=(n, n)), sp.identity(n))
    A = sp.csr_matrix(A)
    A.eliminate_zeros()
    A.sort_indices()
    return A


def smooth(rows):
    return np.sin(np.linspace(0, 3, rows)) + 1


def error(x, exact):
    return abs(x - exact).max() / abs(exact).max()


# Open MPI sets variables as it starts, which would mislead a launcher below this process.
ENVIRONMENT = dict(os.environ, OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                   OMPI_MCA_rmaps_base_oversubscribe="1",
                   PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe")


def launch(ranks, *arguments):
    """Runs Python on so many ranks, or with 0 without a launcher."""
    launcher = ["mpiexec", "-n", str(ranks)] if ranks else []
    return subprocess.run([*launcher, sys.executable, "-B", *arguments], env=ENVIRONMENT,
                          cwd=Path(__file__).parent, capture_output=True, text=True, timeout=600)
