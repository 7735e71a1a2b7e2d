#!/usr/bin/python3
"""Reads flow3d's outputs from 3 ranks with VTK itself and with h5py, and draws them.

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

import h5py
import matplotlib.image
import vtk

ROOT = Path(__file__).resolve().parents[1]
OPEN_MPI = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1"}


def run(program, deck, folder):
    subprocess.run(["mpiexec", "-n", "3", program, "-i", deck, "-o", folder, "--final-state",
                    folder / "state.csv"], check=True, stdout=subprocess.DEVNULL,
                   env=os.environ | OPEN_MPI)


def last_plot(folder):
    """The pieces of each region, by its kind and name."""
    def members(parent):
        return [(parent.GetMetaData(k).Get(vtk.vtkCompositeDataSet.NAME()), parent.GetBlock(k))
                for k in range(parent.GetNumberOfBlocks())]

    reader = vtk.vtkXMLMultiBlockDataReader()
    last = ElementTree.parse(folder / "pressure.pvd").findall(".//DataSet")[-1]
    reader.SetFileName(str(folder / last.attrib["file"]))
    reader.Update()
    return {(kind, name): [piece for _, piece in members(region)]
            for kind, regions in members(reader.GetOutput().GetBlock(0).GetBlock(0))
            for name, region in members(regions)}


def check_cells(program, folder, file_format):
    deck = folder / "deck.xml"
    sample = (ROOT / "inputs/10x10x10.xml").read_text()
    deck.write_text(sample.replace("<VTK", f'<VTK format="{file_format}"'))
    run(program, deck, folder)
    with open(folder / "state.csv") as state:
        expected = {(float(row["x"]), float(row["y"]), float(row["z"])): float(row["pressure"])
                    for row in csv.DictReader(state)}

    times = ElementTree.parse(folder / "pressure.pvd").findall(".//DataSet")
    assert [float(time.attrib["timestep"]) for time in times] == [0, 21600, 43200, 64800, 86400]

    found = {}
    for piece in last_plot(folder)["CellElementRegion", "reservoir"]:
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
    assert found == expected
    print(f"VTK read {len(found)} cells from the {file_format} files.")


def check_wells(program, folder):
    run(program, ROOT / "inputs/wells.xml", folder)
    with open(folder / "wells.csv") as wells:
        last = list(csv.DictReader(wells))[-1]

    [well] = last_plot(folder)["WellElementRegion", "producer"]
    fields = well.GetCellData()
    assert [well.GetCellType(e) for e in range(well.GetNumberOfCells())] == 8 * [vtk.VTK_LINE]
    assert well.GetCell(7).GetBounds() == (988, 1033, 187, 187, -9, -9)
    assert fields.GetArray("connectionRate").GetValue(0) == float(last["mass_rate_kg_s"])
    weight = 9.81 * 1.125 * fields.GetArray("water_density").GetValue(0)
    assert math.isclose(fields.GetArray("pressure").GetValue(0), float(last["bhp_Pa"]) + weight)

    subprocess.run([ROOT / "scripts/plot", folder], check=True)
    assert matplotlib.image.imread(folder / "plot.png").shape[:2] == (729, 900)  # Three rows.


def check_regions_and_history(program, folder):
    run(program, ROOT / "inputs/fault.xml", folder)

    cap = last_plot(folder)["CellElementRegion", "cap"]
    assert sum(piece.GetNumberOfCells() for piece in cap) == 108
    assert not any(piece.GetCellData().HasArray("pressure") for piece in cap)
    with h5py.File(folder / "gauges.hdf5") as file:
        assert {name: dataset.shape for name, dataset in file.items()} == {
            "pressure well": (12, 8), "pressure elementCenter well": (12, 8, 3),
            "pressure Time": (12, 1), "facePressure xpos": (12, 12),
            "facePressure faceCenter xpos": (12, 12, 3), "facePressure Time": (12, 1)}


if __name__ == "__main__":
    for check, *options in [(check_cells, "binary"), (check_cells, "ascii"), (check_wells,),
                            (check_regions_and_history,)]:
        with tempfile.TemporaryDirectory() as scratch:
            check(sys.argv[1], Path(scratch), *options)
