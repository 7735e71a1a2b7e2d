"""flow3d's exit statuses, as exceptions."""


class Error(RuntimeError):
    """Anything that flow3d refuses or fails at. The message says what to change."""


class InputError(Error, ValueError):
    """A matrix, a vector, an option or a deck that cannot be used."""


class ConvergenceError(Error):
    """A run, or the solve for a gradient, did not converge."""


class MachineError(Error):
    """The machine lacks memory, a GPU, or a library that suits its GPU."""


class SolverWarning(RuntimeWarning):
    """A solve did not converge, or its result or a run's has a warning."""


def for_status(status: int) -> type[Error]:
    return {2: InputError, 3: ConvergenceError, 4: MachineError}.get(status, Error)
