#!/usr/bin/python3
"""matrices_with_scipy.py FOLDER SOLVE...

Gives every square matrix in the folder to each command, such as "mpiexec -n 3 flow3d-solve".
It must end with status 3, or else SciPy must confirm the residual of the solution that it wrote.
"""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.io import mminfo, mmread


def is_sound(matrix, command, scratch):
    solution = Path(scratch, "x.mtx")
    solution.unlink(missing_ok=True)
    run = subprocess.run([*shlex.split(command), matrix, "-o", solution],
                         capture_output=True, text=True)
    if run.returncode != 0:
        print(f"{matrix.name}: status {run.returncode}: {run.stderr.splitlines()[0]}")
        return run.returncode == 3
    x = mmread(solution).ravel()
    residual = np.linalg.norm(1 - mmread(matrix) @ x) / np.sqrt(x.size)
    print(f"{matrix.name}: residual {residual:.2e}")
    return residual <= 1e-8


def main():
    matrices = [path for path in sorted(Path(sys.argv[1]).glob("*.mtx"))
                if mminfo(path)[0] == mminfo(path)[1]]
    with tempfile.TemporaryDirectory() as scratch:
        verdicts = [is_sound(matrix, command, scratch)
                    for command in sys.argv[2:] for matrix in matrices]
    sys.exit(0 if verdicts and all(verdicts) else 1)


main()
