#!/usr/bin/env python3
"""Runs three steps of SPE10 at a newtonTol of 1e-10 with each command, and compares the pressures.

    tests/spe10_agreement.py SPE10_FOLDER "flow3d --solver hypre" "flow3d --solver kokkos" ...

Fails if any two differ by more than 1e-6 of the pressure range.
"""

import itertools
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

TOLERANCE = 1e-6
CONVERTER = Path(__file__).resolve().parents[1] / "scripts/spe10-tables"


def make_deck(source: str, folder: Path) -> Path:
    subprocess.run([CONVERTER, source, folder], check=True, stdout=subprocess.DEVNULL)
    deck = folder / "spe10.xml"
    deck.write_text(deck.read_text()
                    .replace('newtonTol="1e-8"', 'newtonTol="1e-10"')
                    .replace('maxTime="432000"', 'maxTime="25920"'))
    return deck


def final_pressure(command: str, deck: Path) -> list[float]:
    state = deck.parent / "state.csv"
    arguments = ["-i", str(deck), "-o", str(deck.parent), "--final-state", str(state)]
    subprocess.run(shlex.split(command) + arguments, check=True, stdout=subprocess.DEVNULL)
    report = json.loads((deck.parent / "report.json").read_text())
    assert (report["cells"], report["steps"]) == (1_122_000, 3)
    print(f"{command}\n  {report['devices'][0]}: {report['timings_s']['steps']:.2f} s in the steps,"
          f" {report['newton_iterations']} Newton and {report['linear_iterations']} linear"
          f" iterations, mass balance error {report['mass_balance_error']:.1e}", flush=True)
    return [float(line.rpartition(",")[2]) for line in state.read_text().splitlines()[1:]]


def main(source: str, *commands: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        deck = make_deck(source, Path(folder))
        fields = [final_pressure(command, deck) for command in commands]
    span = max(fields[0]) - min(fields[0])
    differences = [max(abs(p - q) for p, q in zip(first, second)) / span
                   for first, second in itertools.combinations(fields, 2)]
    print(f"The largest difference is {max(differences):.1e} of the range, {span:.4g} Pa.")
    return 0 if max(differences) <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
