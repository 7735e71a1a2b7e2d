#!/usr/bin/env python3
"""Has hypre and PETSc write a system on three ranks, and holds flow3d's answers against SciPy's.

    PYTHON tests/files_from_solvers.py COMMAND...

That Python needs SciPy, mpi4py and petsc4py, and has hypre and mpiexec in its own prefix. Each
command starts flow3d-solve.
"""

import ctypes
import gzip
import lzma
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse.linalg

PREFIX = Path(sys.prefix)


def system():
    """Advection and diffusion on a square, so that a transposed matrix gives another answer."""
    line = scipy.sparse.diags([-1.3, 2.1, -0.7], [-1, 0, 1], (20, 20))
    return scipy.sparse.kronsum(line, line).tocsr(), np.random.default_rng(1).normal(size=400)


def write_with_petsc(A, b, first, end):
    from petsc4py import PETSc
    own = A[first:end]
    size = (end - first, len(b))
    matrix = PETSc.Mat().createAIJ((size, size), csr=(own.indptr, own.indices, own.data))
    vector = PETSc.Vec().createWithArray(b[first:end], size=size)
    for name, objects in [("A", [matrix]), ("b", [vector]), ("both", [matrix, vector])]:
        viewer = PETSc.Viewer().createBinary(f"{name}.petsc", "w")
        for each in objects:
            each.view(viewer)
        viewer.destroy()


def write_with_hypre(A, b, first, end, comm, base):
    hypre = ctypes.CDLL(str(PREFIX / "lib/libHYPRE.so"))
    hypre.HYPRE_Initialize()
    own = A[first:end]
    extent = first + base, end - 1 + base
    rows = np.arange(first, end) + base

    def integers(values):
        return np.ascontiguousarray(values, np.int32).ctypes

    for kind, name, ends, arrays in [
            ("Matrix", "A", extent * 2, [integers(np.diff(own.indptr)), integers(rows),
                                         integers(own.indices + base), own.data.ctypes]),
            ("Vector", "b", extent, [integers(rows), b[first:end].ctypes])]:
        handle = ctypes.c_void_p()
        calls = [("Create", [ctypes.c_void_p(comm), *ends, ctypes.byref(handle)]),
                 ("SetObjectType", [handle, 5555]), ("Initialize", [handle]),
                 ("SetValues", [handle, end - first, *arrays]), ("Assemble", [handle]),
                 ("Print", [handle, f"{name}{base}".encode()])]
        for call, arguments in calls:
            assert getattr(hypre, f"HYPRE_IJ{kind}{call}")(*arguments) == 0, call


def write():
    from mpi4py import MPI
    A, b = system()
    first, end = [(0, 150), (150, 150), (150, 400)][MPI.COMM_WORLD.rank]
    write_with_petsc(A, b, first, end)
    for base in (0, 1):
        write_with_hypre(A, b, first, end, MPI.COMM_WORLD.handle, base)


def check(commands, folder):
    subprocess.run([PREFIX / "bin/mpiexec", "-n", "3", sys.executable, Path(__file__).resolve()],
                   cwd=folder, check=True)
    (folder / "both.xz").write_bytes(lzma.compress((folder / "both.petsc").read_bytes()))
    for part in folder.glob("A0.*"):
        Path(f"{part}.gz").write_bytes(gzip.compress(part.read_bytes()))

    expected = scipy.sparse.linalg.spsolve(*system())
    for command in commands:
        for files in [["A.petsc", "b.petsc"], ["both.petsc"], ["both.xz"], ["A0.00000", "b0.00000"],
                      ["A1", "b1"], ["A0.00001.gz", "b.petsc"]]:
            right_side = [word for name in files[1:] for word in ("-b", folder / name)]
            subprocess.run([*shlex.split(command), folder / files[0], *right_side, "--tol", "1e-12",
                            "-o", folder / "x.mtx"], check=True, stdout=subprocess.DEVNULL)
            error = np.abs(scipy.io.mmread(folder / "x.mtx").ravel() - expected).max()
            print(f"{' and '.join(files)} differ from SciPy by {error:.0e}")
            assert error < 1e-9 * np.abs(expected).max()


if __name__ == "__main__":
    if len(sys.argv) == 1:
        write()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            check(sys.argv[1:], Path(scratch))
