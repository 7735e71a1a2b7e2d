"""Runs of GEOS decks."""

import csv
import json
import sys
import tempfile
import warnings
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy

from . import _core, _mpi
from ._arrays import Array
from ._errors import SolverWarning

Table = dict[str, Array]


class Run(dict[str, Array]):
    """The fields at the end of a run, by name, with a row for each simulated cell by ascending id.

    They are id, centre, volume, pressure, initial_pressure, temperature, mass, density, viscosity,
    porosity and permeability, in SI units. With a communicator, each rank has its own cells.
    """

    report: dict[str, Any]
    """What report.json holds."""
    steps: Table
    """The columns of steps.csv."""
    wells: dict[str, Table]
    """For each well, its rows of wells.csv."""


def run(deck: str | PathLike[str], parameters: Mapping[str, object] | None = None, *,
        output: str | PathLike[str] | None = None, backend: str = "auto", log: bool = False,
        comm: _mpi.Comm = None) -> Run:
    """Runs a deck in this process, and returns its last fields and its histories.

    parameters: values for the deck's <Parameters>.
    output: a folder for the deck's outputs. Without one, they are not written.
    backend: "kokkos" or "hypre", in place of the deck's.
    log: whether to print the run's log.
    comm: an mpi4py communicator, whose ranks share the mesh.
    """
    handle = _mpi.handle_of(comm)
    texts = {name: _as_text(value) for name, value in (parameters or {}).items()}
    sys.stdout.flush()
    with tempfile.TemporaryDirectory(prefix="flow3d-") as scratch:
        folder = Path(scratch if output is None else output)
        regions = _core.run(deck, texts, folder, output is not None, backend, handle, log)
        histories = _read_histories(folder) if comm is None or comm.rank == 0 else ()

    fields = {name: numpy.concatenate([region[name] for region in regions]) for name in regions[0]}
    order = numpy.argsort(fields["id"])
    result = Run({name: field[order] for name, field in fields.items()})
    result.report, result.steps, result.wells = histories if comm is None else comm.bcast(histories)
    if not log:
        for text in result.report["warnings"]:
            warnings.warn(text, SolverWarning, stacklevel=2)
    return result


def _as_text(value: object) -> str:
    """A sequence becomes one of a deck's lists."""
    if isinstance(value, (numpy.ndarray, numpy.generic)):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return "{ " + ", ".join(map(_as_text, value)) + " }"
    return str(int(value) if isinstance(value, bool) else value)


def _read_histories(folder: Path) -> tuple[Any, ...]:
    def rows_of(name: str) -> list[dict[str, str]]:
        with open(folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def table_of(rows: list[dict[str, str]]) -> Table:
        names = [name for name in rows[0] if name != "well"] if rows else []
        return {name: numpy.array([row[name] for row in rows], str if name == "control" else float)
                for name in names}

    by_well: dict[str, list[dict[str, str]]] = {}
    if (folder / "wells.csv").exists():
        for row in rows_of("wells.csv"):
            by_well.setdefault(row["well"], []).append(row)
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    wells = {name: table_of(rows) for name, rows in by_well.items()}
    return report, table_of(rows_of("steps.csv")), wells
