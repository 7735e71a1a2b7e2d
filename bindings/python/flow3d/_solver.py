"""The sparse solver."""

import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

import numpy

from . import _arrays, _core, _mpi
from ._arrays import Array, Csr, Matrix
from ._errors import InputError, SolverWarning

Callback = Callable[[int, float], object]


@dataclass(frozen=True)
class Result:
    """How a solve ended. For several right-hand sides, each figure is the worst of `columns`."""

    converged: bool
    reason: str
    """converged, iteration limit, stagnation, breakdown, or stopped (by the callback)"""
    iterations: int
    residual: float
    """|b - A x| / |b|, recomputed from x"""
    initial_residual: float
    warnings: tuple[str, ...]
    columns: tuple["Result", ...] = ()


class Level(NamedTuple):
    """One level of a multigrid."""

    rows: int
    couplings: int
    visits: int


class Solver:
    """A matrix with its preconditioner, which is set up once for many solves.

    A is a sparse matrix of SciPy, CuPy or PyTorch, or the CSR arrays (values, columns, offsets).
    On the GPU, a CSR matrix of doubles is used in place: after changing its values, call `refresh`.
    A matrix on the host is copied.

    backend: "kokkos" or "hypre".
    method: "cg", "gmres", "fgmres" or "bicgstab".
    preconditioner: "amg", "ilu", "chebyshev", "jacobi" or "none".
    block_size: the unknowns at each node of a system such as elasticity.
    near_null: that system's rigid-body modes, one in each column.
    comm: an mpi4py communicator. Each rank then gives its rows of A, with global columns, and the
        same rows of each vector. All calls are then collective, and so is deleting the solver.
    """

    def __init__(self, A: Matrix, *, backend: str = "auto", method: str = "auto",
                 preconditioner: str = "auto", block_size: int | None = None,
                 near_null: Array = None, comm: _mpi.Comm = None) -> None:
        self._handle = _mpi.handle_of(comm)
        self._comm = comm
        self._choices = (backend or "auto", method or "auto", preconditioner or "auto",
                         None if block_size is None else int(block_size))
        self._near_null = _mpi.collectively(comm, lambda: self._copy_near_null(near_null))
        self._lock = threading.RLock()
        self._version = 0
        self._build(self._read(A), copy=False)

    def setup(self, A: Matrix) -> None:
        """Takes up another matrix, and builds its preconditioner anew."""
        self._take(A, _core.Solver.setup)

    def refresh(self, A: Matrix) -> None:
        """Takes up new values, and keeps the multigrid's coarsening for as long as that pays.

        A matrix with another pattern is set up anew.
        """
        self._take(A, _core.Solver.refresh)

    def solve(self, b: Array, tol: float = 1e-8, *, atol: float = 0.0, x0: Array = None,
              maxiter: int | None = None, project: bool = False,
              callback: Callback | None = None) -> tuple[Array, Result]:
        """Returns x with |b - A x| <= max(tol |b|, atol), and a Result.

        b is a vector, or has a right-hand side in each column. x is of doubles, and has b's shape,
        library and device. With PyTorch, it is differentiable in b and in the values of A.
        A solve that does not converge gives a SolverWarning, and says so in its result.

        x0: a first guess.
        maxiter: a limit on the iterations of all methods together.
        project: for a singular A, leaves out the part of b that has no solution.
        callback: callback(iteration, residual) is called after each iteration. If it returns
            False, the solve stops.
        """
        def goes_on(iteration: int, residual: float) -> bool:
            answer = callback and callback(iteration, residual)
            return answer is not False and answer is not numpy.False_

        def solve_for(columns: Array, x: Array) -> Result:
            found = self._core.solve(len(columns), columns, x, float(tol), float(atol or 0),
                                     None if maxiter is None else int(maxiter), x0 is not None,
                                     bool(project), None if callback is None else goes_on)
            return _result_of(found, several=b.ndim == 2)

        with self._lock:
            b, guess = _mpi.collectively(self._comm, lambda: self._read_vectors(b, x0))
            if _arrays.needs_gradient(b) or _arrays.needs_gradient(self._given_values):
                from ._autograd import differentiable_solve
                x, result = differentiable_solve(self, b, guess, solve_for, tol)
            else:
                result = solve_for(_arrays.columns_of(b, "b"), guess)
                x = _arrays.shaped_like(b, guess)
            texts = list(result.warnings)
            if result.reason not in ("converged", "stopped"):
                texts.append(f"flow3d did not converge: {result.reason} after {result.iterations} "
                             f"iterations, at a residual of {result.residual:.2e}\n"
                             + self.explanation())
        for text in texts:
            warnings.warn(text, SolverWarning, stacklevel=2)
        return x, result

    def apply(self, r: Array) -> Array:
        """Returns M^-1 r, where M^-1 is one cycle of the multigrid, or the preconditioner chosen.

        On the GPU it takes its turn in the current stream of CuPy or PyTorch, and does not wait.
        """
        r = _arrays.doubles(r, "r")
        if _arrays.needs_gradient(r):
            raise InputError("apply has no gradient; detach r")
        columns = _arrays.columns_of(r, "r")
        z = _arrays.library_of(columns).empty_like(columns)
        stream = _arrays.stream_of(z)
        with self._lock:
            for k in range(len(columns)):
                self._core.apply(columns[k], z[k], stream)
        return _arrays.shaped_like(r, z)

    def as_preconditioner(self) -> Any:
        """`apply` as a LinearOperator of SciPy's or, for a matrix of CuPy's, of CuPy's."""
        if _arrays.library_of(self._in_use.values).__name__ == "cupy":
            from cupyx.scipy.sparse.linalg import LinearOperator
        else:
            from scipy.sparse.linalg import LinearOperator

        def apply_transpose(r: Array) -> Array:
            if not self._core.is_symmetric():
                raise InputError("flow3d has no transposed cycle for an unsymmetric matrix; use a "
                                 "method that needs none, such as bicgstab or gmres")
            return self.apply(r)

        rows = len(self._in_use.offsets) - 1
        return LinearOperator((rows, rows), self.apply, apply_transpose, dtype="float64")

    def explanation(self) -> str:
        """What the matrix is like, the method and why, and advice after a failure."""
        return self._core.explanation()

    def levels(self) -> list[Level]:
        """From fine to coarse. Empty unless the preconditioner is a multigrid."""
        return [Level(level.rows, level.couplings, level.visits) for level in self._core.levels()]

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Solver cannot be copied or pickled; make another from the matrix")

    def _take(self, A: Matrix, update: Callable[[_core.Solver], None]) -> None:
        with self._lock:
            self._core.explanation()  # From a callback, this is refused before anything changes.
            new = self._read(A)
            old = self._in_use
            in_place = _arrays.address_of(new.values) == _arrays.address_of(old.values)
            fits = (_arrays.are_equal(new.offsets, old.offsets)
                    and _arrays.are_equal(new.columns, old.columns)
                    and _arrays.library_of(new.values) is _arrays.library_of(old.values)
                    and new.values.shape == old.values.shape
                    and (in_place or self._owns_values))
            if _mpi.total(self._comm, not fits) > 0:
                return self._build(new, copy=not in_place)
            self._note_values(new.values)
            if not in_place:
                old.values[...] = _arrays.detached(new.values)
            update(self._core)

    def _note_values(self, given: Array) -> None:
        """For a gradient, which must be that of the values that were solved with."""
        self._given_values = given
        self._given_version = getattr(given, "_version", None)
        self._version += 1

    def _read(self, A: Matrix) -> Csr:
        csr = _mpi.collectively(self._comm, lambda: _arrays.csr_of(A))
        rows = _mpi.total(self._comm, max(len(csr.offsets) - 1, 0))
        if _mpi.total(self._comm, csr.width not in (None, rows)) > 0:
            raise InputError(f"the matrix has {rows} rows in all, and here {csr.width} columns; it "
                             "must be square")
        return csr

    def _build(self, given: Csr, copy: bool) -> None:
        """On the host a copy costs little, and SciPy changes its arrays in place without notice."""
        owns = copy or _arrays.stream_of(given.values) is None
        take = _arrays.copy_of if owns else _arrays.detached
        csr = Csr(take(given.values), take(given.columns), take(given.offsets), given.width)
        core = _core.Solver(csr.offsets, csr.columns, csr.values, self._handle, *self._choices)
        if self._near_null is not None:
            core.set_near_null_space(len(self._near_null), self._near_null)
        core.setup()
        self._core, self._in_use, self._owns_values = core, csr, owns
        self._note_values(given.values)

    @staticmethod
    def _copy_near_null(vectors: Array) -> Array:
        if vectors is None:
            return None
        vectors = _arrays.doubles(vectors, "near_null")
        return _arrays.copy_of(_arrays.columns_of(vectors, "near_null"))

    def _read_vectors(self, b: Array, x0: Array) -> tuple[Array, Array]:
        """Returns b as doubles, and the place for x, which holds any first guess."""
        b = _arrays.doubles(b, "b")
        if _arrays.needs_gradient(self._given_values) and not _arrays.is_tensor(b):
            as_tensor = _arrays.library_of(self._given_values).as_tensor
            b, x0 = as_tensor(b.copy()), None if x0 is None else as_tensor(_arrays.copy_of(x0))
        x = _arrays.library_of(b).empty_like(_arrays.columns_of(b, "b"))
        if x.shape[1] != len(self._in_use.offsets) - 1:
            raise InputError(f"b has the shape {tuple(b.shape)}, and the matrix "
                             f"{len(self._in_use.offsets) - 1} rows")
        if x0 is not None:
            x0 = _arrays.doubles(x0, "x0")
            if x0.shape != b.shape or _arrays.library_of(x0) is not _arrays.library_of(b):
                raise InputError(f"x0 must be an array like b, of the shape {tuple(b.shape)}")
            x[...] = _arrays.columns_of(x0, "x0")
        return b, x


def solve(A: Matrix, b: Array, tol: float = 1e-8, *, atol: float = 0.0, x0: Array = None,
          maxiter: int | None = None, project: bool = False, callback: Callback | None = None,
          **options: Any) -> tuple[Array, Result]:
    """Solves A x = b, and returns x and a Result.

    It is `Solver(A, **options).solve(b, ...)`; those two describe the arguments.
    """
    return Solver(A, **options).solve(b, tol, atol=atol, x0=x0, maxiter=maxiter, project=project,
                                      callback=callback)


def _result_of(found: list[_core.Result], several: bool) -> Result:
    each = tuple(Result(one.reason == "converged", one.reason, one.iterations, one.residual,
                        one.initial_residual, tuple(one.warnings)) for one in found)
    if not several:
        return each[0]
    failures = sorted((one.reason for one in each if not one.converged), key="stopped".__eq__)
    return Result(not failures, failures[0] if failures else "converged",
                  max((one.iterations for one in each), default=0),
                  max((one.residual for one in each), default=0.0),
                  max((one.initial_residual for one in each), default=0.0),
                  tuple(dict.fromkeys(text for one in each for text in one.warnings)), each)
