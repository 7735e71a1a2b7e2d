"""The derivatives of x = A^-1 b for PyTorch.

For a loss L, one solve of A^T y = dL/dx gives dL/db = y and dL/da_ij = -y_i x_j.
"""

from collections.abc import Callable
from typing import Any

import torch

from . import _arrays
from ._arrays import Array
from ._errors import ConvergenceError, InputError
from ._solver import Result, Solver


def differentiable_solve(solver: Solver, b: Array, guess: Array,
                         solve_for: Callable[[Array, Array], Result],
                         tolerance: float) -> tuple[Array, Result]:
    if solver._comm is not None and solver._comm.size > 1:
        raise InputError("a solve on several ranks has no gradient; detach the values and b")
    if not solver._core.is_symmetric() and "\ndatum " in solver.explanation():
        raise InputError("flow3d has no gradient for a matrix that is singular and unsymmetric; "
                         "give one row a fixed value")
    values = solver._given_values
    if getattr(values, "_version", None) != solver._given_version:
        raise InputError("the matrix's values have changed; call refresh(A) or setup(A) first")
    result = solve_for(_arrays.columns_of(b, "b"), guess)
    if not _arrays.is_tensor(values):
        values = torch.as_tensor(solver._in_use.values).clone()  # A refresh would overwrite them.
    adjoint = _Adjoint(solver, tolerance or 1e-8)
    return _Solution.apply(values, b, [_arrays.shaped_like(b, guess)], adjoint), result


class _Adjoint:
    """Solves with the transpose of the matrix that a solver had when this was made."""

    def __init__(self, solver: Solver, tolerance: float) -> None:
        self.solver = solver
        self.version = solver._version
        self.pattern = solver._in_use
        self.tolerance = tolerance

    def rows_and_columns(self, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
        offsets = torch.as_tensor(self.pattern.offsets, device=device).long()
        columns = torch.as_tensor(self.pattern.columns, device=device).long()
        return torch.repeat_interleave(offsets.diff()), columns

    def transposed(self, values: torch.Tensor) -> Solver:
        if self.solver._version == self.version and self.solver._core.is_symmetric():
            return self.solver
        rows, columns = self.rows_and_columns(values.device)
        columns, order = torch.sort(columns, stable=True)
        starts = torch.arange(len(self.pattern.offsets), device=values.device)
        backend, method, preconditioner, block_size = self.solver._choices
        return Solver((values.detach()[order], rows[order], torch.searchsorted(columns, starts)),
                      backend=backend, method=method, preconditioner=preconditioner,
                      block_size=block_size)

    def solve(self, values: torch.Tensor, gradient: torch.Tensor) -> Array:
        # The solution of a singular system has a datum, so the loss has no part along that.
        solver = self.transposed(values)
        columns = _arrays.columns_of(gradient, "the gradient")
        y = torch.empty_like(columns)
        found = solver._core.solve(len(columns), columns, y, self.tolerance, 0.0, None, False, True,
                                   None)
        if any(one.reason != "converged" for one in found):
            raise ConvergenceError("the solve for a gradient failed:\n" + solver.explanation())
        return _arrays.shaped_like(gradient, y)


class _Solution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Array, b: Array, solved: list[Array], adjoint: _Adjoint) -> Array:
        x = solved[0].detach()
        ctx.adjoint = adjoint
        ctx.save_for_backward(values, x)
        return x

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Array) -> tuple[Array, Array, None, None]:
        values, x = ctx.saved_tensors
        y = ctx.adjoint.solve(values, gradient)
        of_values = None
        if ctx.needs_input_grad[0]:
            rows, columns = ctx.adjoint.rows_and_columns(y.device)
            products = y[rows] * x[columns]
            of_values = -(products if products.ndim == 1 else products.sum(1)).to(values.device)
        return of_values, y, None, None
