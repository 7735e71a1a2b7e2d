#!/usr/bin/python3
"""Reads flow3d's plots with VTK itself (Debian's python3-vtk9), in both formats, from 3 ranks.

    tests/read_with_vtk.py FLOW3D
"""

import csv
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import vtk

SAMPLE = Path(__file__).resolve().parents[1] / "inputs/10x10x10.xml"
OPEN_MPI = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1"}


def check(program: str, folder: Path, file_format: str) -> None:
    deck = folder / "deck.xml"
    deck.write_text(SAMPLE.read_text().replace("<VTK", f'<VTK format="{file_format}"'))
    subprocess.run(["mpiexec", "-n", "3", program, "-i", deck, "-o", folder, "--final-state",
                    folder / "state.csv"], check=True, stdout=subprocess.DEVNULL,
                   env=os.environ | OPEN_MPI)
    with open(folder / "state.csv") as state:
        expected = {(float(row["x"]), float(row["y"]), float(row["z"])): float(row["pressure"])
                    for row in csv.DictReader(state)}

    times = ElementTree.parse(folder / "pressure.pvd").findall(".//DataSet")
    assert [float(time.attrib["timestep"]) for time in times] == [0, 21600, 43200, 64800, 86400]
    reader = vtk.vtkXMLMultiBlockDataReader()
    reader.SetFileName(str(folder / times[-1].attrib["file"]))
    reader.Update()

    found = {}
    pieces = reader.GetOutput().NewIterator()
    while not pieces.IsDoneWithTraversal():
        piece = pieces.GetCurrentDataObject()
        fields = piece.GetCellData()
        assert piece.GetFieldData().GetArray("TIME").GetValue(0) == 86400
        for i in range(piece.GetNumberOfCells()):
            cell = piece.GetCell(i)
            bounds = cell.GetBounds()
            centre = tuple((bounds[2 * axis] + bounds[2 * axis + 1]) / 2 for axis in range(3))
            assert centre == fields.GetArray("elementCenter").GetTuple(i)
            # Negative, or too small, if the nodes are out of order.
            assert math.isclose(vtk.vtkMeshQuality.HexVolume(cell), 200)
            assert fields.GetArray("perm_permeability").GetTuple(i) == (5e-14, 5e-14, 5e-15)
            found[centre] = fields.GetArray("pressure").GetValue(i)
        pieces.GoToNextItem()
    assert found == expected
    print(f"VTK read {len(found)} cells from the {file_format} files.")


if __name__ == "__main__":
    for each_format in ("binary", "ascii"):
        with tempfile.TemporaryDirectory() as scratch:
            check(sys.argv[1], Path(scratch), each_format)
