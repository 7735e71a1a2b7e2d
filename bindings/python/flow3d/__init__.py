"""A multigrid solver for sparse systems, and a single-phase reservoir simulator.

    x, result = flow3d.solve(A, b)      # A from SciPy, CuPy or PyTorch
    fields = flow3d.run("deck.xml")     # a GEOS deck
"""

from ._core import uses_gpu
from ._core import version as __version__
from ._errors import ConvergenceError, Error, InputError, MachineError, SolverWarning
from ._run import Run, run
from ._solver import Level, Result, Solver, solve

__all__ = [
    "ConvergenceError", "Error", "InputError", "Level", "MachineError", "Result", "Run", "Solver",
    "SolverWarning", "__version__", "run", "solve", "uses_gpu",
]
