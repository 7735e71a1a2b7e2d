#!/usr/bin/env python3
"""Checks scripts/spe10-tables on a made-up field in the layout of SPE10's official files."""

import math
import subprocess
import tempfile
from pathlib import Path

CONVERTER = Path(__file__).resolve().parents[1] / "scripts/spe10-tables"
LAYER = 60 * 220
CELLS = 85 * LAYER


def in_six_columns(numbers: list[str]) -> str:
    return "".join(" \t".join(numbers[i:i + 6]) + "\t\r\n" for i in range(0, len(numbers), 6))


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    # Each permeability is its own position in the file. The top layer has no pore space.
    (folder / "spe_perm.dat").write_text(in_six_columns([str(i) for i in range(3 * CELLS)]))
    (folder / "spe_phi.dat").write_text(in_six_columns(["0"] * LAYER + ["0.3"] * (CELLS - LAYER)))
    subprocess.run([CONVERTER, folder, folder / "deck"], check=True)

    for axis, letter in enumerate("xyz"):
        k = (folder / "deck" / f"k{letter}.txt").read_text().split()
        assert len(k) == CELLS
        bottom_layers_eighth = axis * CELLS + 84 * LAYER + 7
        assert math.isclose(float(k[7]), 9.869233e-16 * bottom_layers_eighth, rel_tol=1e-10)
    porosity = (folder / "deck/porosity.txt").read_text().split()
    assert (porosity[-LAYER - 1], porosity[-LAYER]) == ("0.3", "0.0001")

    (folder / "spe_perm.dat").write_text("1 2 3\n")
    refused = subprocess.run([CONVERTER, folder, folder / "deck"], capture_output=True, text=True)
    assert refused.returncode == 2 and "there are 3 numbers" in refused.stderr
