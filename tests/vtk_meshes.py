#!/usr/bin/python3
"""Has VTK write meshes in each of its forms, and holds flow3d's answers against others.

    tests/vtk_meshes.py FLOW3D [GEOS_DECKS]
"""

import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse.linalg
import vtk
from vtk.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy

from read_with_vtk import ROOT, last_plot, run

SAMPLE = (ROOT / "inputs/10x10x10.xml").read_text()
HALVES = """<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid GhostLevel="0">
<PPointData GlobalIds="ids"><PDataArray type="Int64" IdType="1" Name="ids"/></PPointData>
<PCellData GlobalIds="ids"><PDataArray type="Int64" IdType="1" Name="ids"/></PCellData>
<PPoints><PDataArray type="Float64" NumberOfComponents="3"/></PPoints>
<Piece Source="half0.vtu"/><Piece Source="half1.vtu"/></PUnstructuredGrid></VTKFile>"""
DECK_AT_REST = """<Problem>
<Solvers><SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{{ all }}"/></Solvers>
<NumericalMethods><FiniteVolume><TwoPointFluxApproximation name="tpfa"/></FiniteVolume>
</NumericalMethods>
<Mesh><VTKMesh name="grid" file="{file}"/></Mesh>
<ElementRegions><CellElementRegion name="all" materialList="{{ water, rock }}" cellBlocks="{{
  tetrahedra, pyramids, wedges, hexahedra, pentagonalPrisms, hexagonalPrisms, heptagonalPrisms,
  octagonalPrisms, nonagonalPrisms, decagonalPrisms, hendecagonalPrisms }}"/></ElementRegions>
<Constitutive>
  <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"/>
  <CompressibleSolidConstantPermeability name="rock" solidModelName="grains"
    porosityModelName="pores" permeabilityModelName="perm"/><NullModel name="grains"/>
  <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="0"
    compressibility="1e-9"/>
  <ConstantPermeability name="perm" permeabilityComponents="{{ 1e-13, 1e-13, 1e-13 }}"/>
</Constitutive>
<Events maxTime="1"><PeriodicEvent name="plots" target="/Outputs/pressure"/>
  <PeriodicEvent name="steps" forceDt="1" target="/Solvers/flow"/></Events>
<Outputs><VTK name="pressure"/></Outputs></Problem>"""


def state_of(program, folder, deck):
    """Rows of id, x, y, z and pressure."""
    run(program, deck, folder)
    return np.loadtxt(folder / "state.csv", delimiter=",", skiprows=1, ndmin=2)


def sample_on(program, folder, file, attributes=""):
    text = re.sub("<InternalMesh.*?/>", f'<VTKMesh name="grid" file="{file}" {attributes}/>',
                  SAMPLE, flags=re.DOTALL)
    (folder / "deck.xml").write_text(re.sub('cellBlocks=".*?"', 'cellBlocks="{ * }"', text))
    return state_of(program, folder, folder / "deck.xml")


def output_of(algorithm, data, **settings):
    algorithm.SetInputData(data)
    for name, value in settings.items():
        getattr(algorithm, "Set" + name)(value)
    algorithm.Update()
    return algorithm.GetOutput() if algorithm.GetNumberOfOutputPorts() else None


def grid_of(points, cells):
    """Each cell is a type and its points, or for a polyhedron its faces."""
    grid = vtk.vtkUnstructuredGrid()
    grid.SetPoints(vtk.vtkPoints())
    grid.GetPoints().SetData(numpy_to_vtk(np.array(points, float), deep=True))
    for kind, nodes in cells:
        if kind == vtk.VTK_POLYHEDRON:
            nodes = [len(nodes)] + [n for face in nodes for n in [len(face), *face]]
        ids = vtk.vtkIdList()
        for node in nodes:
            ids.InsertNextId(node)
        grid.InsertNextCell(kind, ids)
    return grid


def nodes_of(cell):
    return [cell.GetPointId(k) for k in range(cell.GetNumberOfPoints())]


def faces_of(cell):
    return [nodes_of(cell.GetFace(f)) for f in range(cell.GetNumberOfFaces())]


def with_ids(grid, cell_ids):
    for data, ids in [(grid.GetCellData(), cell_ids),
                      (grid.GetPointData(), np.arange(grid.GetNumberOfPoints()))]:
        array = numpy_to_vtkIdTypeArray(np.array(ids), deep=True)
        array.SetName("ids")
        data.SetGlobalIds(array)
    return grid


def write_pieces(writer, grid, path):
    """Three pieces, each with its own points and a layer of ghost cells."""
    pieces = vtk.vtkExtractUnstructuredGridPiece()
    pieces.SetInputData(grid)
    writer.SetInputConnection(pieces.GetOutputPort())
    writer.SetFileName(str(path))
    writer.SetNumberOfPieces(3)
    if path.suffix == ".pvtu":
        writer.SetEndPiece(2)
    writer.SetGhostLevel(1)
    writer.Write()


def write_boxes(folder):
    """The sample deck's box in each form. Yields the file, and whether it has the box's ids."""
    def write(writer, data, name, **settings):
        output_of(writer, data, FileName=str(folder / name), **settings)
        return name

    image = vtk.vtkImageData()
    image.SetDimensions(11, 11, 11)
    image.SetSpacing(10, 10, 2)
    lines = vtk.vtkRectilinearGrid()
    lines.SetDimensions(11, 11, 11)
    for axis, step in zip("XYZ", image.GetSpacing()):
        getattr(lines, f"Set{axis}Coordinates")(numpy_to_vtk(step * np.arange(11), deep=True))
    curved = output_of(vtk.vtkImageDataToPointSet(), image)
    for data, kind, letter in [(image, "ImageData", "i"), (lines, "RectilinearGrid", "r"),
                               (curved, "StructuredGrid", "s")]:
        yield write(vtk.vtkDataSetWriter(), data, f"{kind}.vtk"), True
        yield write(getattr(vtk, f"vtkXML{kind}Writer")(), data, f"box.vt{letter}"), True
        yield write(getattr(vtk, f"vtkXMLP{kind}Writer")(), data, f"box.pvt{letter}",
                    NumberOfPieces=2, EndPiece=1), True

    image.SetOrigin(0, 0, 20)
    image.SetSpacing(10, 10, -2)
    yield write(vtk.vtkXMLImageDataWriter(), image, "downwards.vti"), False

    points = vtk_to_numpy(curved.GetPoints().GetData())
    order = np.random.default_rng(1).permutation(1000)
    kinds = [lambda i: (vtk.VTK_HEXAHEDRON, nodes_of(curved.GetCell(i))),
             lambda i: (vtk.VTK_VOXEL, nodes_of(image.GetCell(i))),
             lambda i: (vtk.VTK_POLYHEDRON, faces_of(curved.GetCell(i)))]
    mixed = grid_of(points, [kinds[i % 3](i) for i in order])
    remark = vtk.vtkStringArray()
    remark.SetName("remark")
    remark.InsertNextValue("it has cells 10 10 10")
    mixed.GetFieldData().AddArray(remark)
    yield write(vtk.vtkDataSetWriter(), mixed, "binary.vtk", FileType=vtk.VTK_BINARY), False
    yield write(vtk.vtkXMLUnstructuredGridWriter(), mixed, "ascii.vtu", DataMode=0), False
    empty = (vtk.VTK_EMPTY_CELL, nodes_of(curved.GetCell(0)))
    blanked = grid_of(points, [empty, *map(kinds[0], order)])
    blanked.AllocateCellGhostArray().SetValue(0, vtk.vtkDataSetAttributes.HIDDENCELL)
    yield write(vtk.vtkXMLUnstructuredGridWriter(), blanked, "blanked.vtu"), False
    with_ids(mixed, order)
    yield write(vtk.vtkDataSetWriter(), mixed, "ids.vtk"), True
    for compressor in range(4):
        yield write(vtk.vtkXMLUnstructuredGridWriter(), mixed, f"packed {compressor}.vtu",
                    CompressorType=compressor, DataMode=1 + compressor % 2,
                    EncodeAppendedData=False), True

    blocks = vtk.vtkMultiBlockDataSet()
    for k, (name, data) in enumerate([("other", grid_of(points, [kinds[0](0)])), ("main", mixed)]):
        blocks.SetBlock(k, data)
        blocks.GetMetaData(k).Set(vtk.vtkCompositeDataSet.NAME(), name)
    yield write(vtk.vtkXMLMultiBlockDataWriter(), blocks, "blocks.vtm"), True

    for writer, name in [(vtk.vtkXMLPUnstructuredGridWriter(), "pieces.pvtu"),
                         (vtk.vtkXMLUnstructuredGridWriter(), "pieces.vtu")]:
        write_pieces(writer, grid_of(points, map(kinds[0], order)), folder / name)
        yield name, False
    for k, ids in enumerate(np.split(order, 2)):
        write(vtk.vtkXMLUnstructuredGridWriter(),
              with_ids(grid_of(points, map(kinds[0], ids)), ids), f"half{k}.vtu")
    (folder / "ids.pvtu").write_text(HALVES)
    yield "ids.pvtu", True


def check_boxes(program, folder):
    expected = state_of(program, folder, ROOT / "inputs/10x10x10.xml")
    for file, has_ids in write_boxes(folder):
        state = sample_on(program, folder, file)
        if has_ids:
            assert np.array_equal(state[:, 0], expected[:, 0]), file
        else:
            state = state[np.lexsort(state[:, 1:4].T)]
        assert np.allclose(state[:, 1:], expected[:, 1:], rtol=1e-7, atol=0), file
        print(f"{file} gives the InternalMesh's answer.")

    (folder / "ids.pvtu").write_text(HALVES.replace('"Int64" IdType="1"', '"Int32"', 1))
    refusal = subprocess.run([program, "--check", "-i", folder / "deck.xml"], capture_output=True)
    assert b"declares 'ids' in PointData as Int32" in refusal.stderr, refusal


def check_shapes(program, folder):
    """One cell of each shape goes in as a polyhedron; VTK measures what comes out, and it goes in
    again."""
    points, cells, volumes = [], [], []
    for n, tops in [(3, 1), (4, 1)] + [(n, n) for n in range(3, 12)]:
        base = [len(points) + k for k in range(n)]
        top = [len(points) + n + k % tops for k in range(n)]
        turn = 2 * math.pi / n
        points += [(3 * len(cells) + math.cos(k * turn), math.sin(k * turn), z)
                   for z, count in [(0, n), (2, tops)] for k in range(count)]
        sides = [list(dict.fromkeys([base[k - 1], base[k], top[k], top[k - 1]])) for k in range(n)]
        cells.append((vtk.VTK_POLYHEDRON, sides + [base] + [top] * (tops > 1)))
        volumes.append(n * math.sin(turn) / (1 if tops > 1 else 3))
    output_of(vtk.vtkXMLUnstructuredGridWriter(), grid_of(points, cells),
              FileName=str(folder / "shapes.vtu"))

    for file in ["shapes.vtu", "again.vtu"]:
        (folder / "deck.xml").write_text(DECK_AT_REST.format(file=file))
        run(program, folder / "deck.xml", folder)
        whole = vtk.vtkAppendFilter()
        for piece in last_plot(folder)["CellElementRegion", "all"]:
            whole.AddInputData(piece)
        whole.Update()
        fields = output_of(vtk.vtkCellSizeFilter(), whole.GetOutput()).GetCellData()
        for name in ["Volume", "elementVolume"]:
            assert np.allclose(sorted(vtk_to_numpy(fields.GetArray(name))), sorted(volumes)), name
        output_of(vtk.vtkXMLUnstructuredGridWriter(), whole.GetOutput(),
                  FileName=str(folder / "again.vtu"))
    print(f"All {len(cells)} shapes have their volumes.")


def half_transmissibilities(grid, K):
    """For the nodes of each face, as VTK lists them: (cell, t) of each cell that has it."""
    x = vtk_to_numpy(grid.GetPoints().GetData()).astype(float)
    halves = {}
    for i in range(grid.GetNumberOfCells()):
        centre = x[nodes_of(grid.GetCell(i))].mean(axis=0)
        for face in faces_of(grid.GetCell(i)):
            d = x[face].mean(axis=0) - centre
            area = np.cross(x[face], np.roll(x[face], -1, axis=0)).sum(axis=0) / 2
            t = d @ (K[i] * area) * np.sign(d @ area) / (d @ d)
            if t < 0:
                t = np.linalg.norm(area) * (d @ (K[i] * d)) / (d @ d) ** 1.5
            halves.setdefault(tuple(sorted(face)), []).append((i, t))
    inner = np.array([[i, j, s * t / (s + t)] for (i, s), (j, t) in
                      (pair for pair in halves.values() if len(pair) == 2)])
    return x, halves, inner[:, 0].astype(int), inner[:, 1].astype(int), inner[:, 2]


def laplacian(i, j, T, size):
    A = scipy.sparse.coo_matrix((-T, (i, j)), (size, size))
    return (A + A.T - scipy.sparse.diags(np.ravel((A + A.T).sum(axis=1)))).tocsr()


def read(reader, path):
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def check_prisms(program, folder, decks):
    grid = read(vtk.vtkXMLUnstructuredGridReader(), decks / "pebi3d_with_properties.vtu")
    K, net, ids = (vtk_to_numpy(grid.GetCellData().GetArray(name))
                   for name in ["PERM", "NTG", "GLOBAL_IDS_CELLS"])
    x, _, i, j, T = half_transmissibilities(grid, K * np.c_[net, net, np.ones(len(net))])
    corners = [x[nodes_of(grid.GetCell(c)), :2] for c in range(len(K))]
    p = np.array([5e6 * ((c <= [0.041, 0.046]).all() * 1 - (c >= 0.955).all()) for c in corners])
    A, free = laplacian(i, j, T, len(p)), p == 0
    p[free] = scipy.sparse.linalg.spsolve(A[free][:, free], -(A @ p)[free])

    state = state_of(program, folder, decks / "incompressible_pebi3d.xml")
    assert np.allclose(state[ids, 4], p, rtol=0, atol=1)
    print("The prisms agree with SciPy:", {n: round(state[n, 4]) for n in (100, 800, 1500)})


def check_tetrahedra(program, folder, decks):
    """Each step is iterated with the Jacobian of a constant mobility."""
    grid = read(vtk.vtkUnstructuredGridReader(), decks / "vtk/cube_10x10x10_tet.vtk")
    size = grid.GetNumberOfCells()
    x, halves, i, j, T = half_transmissibilities(grid, np.full((size, 3), 2e-14))
    V = vtk_to_numpy(output_of(vtk.vtkCellSizeFilter(), grid).GetCellData().GetArray("Volume"))
    left = [(c, t, x[list(face), 2].mean()) for face, sides in halves.items() for c, t in sides
            if (x[list(face), 0] <= 0.9).all()]
    # Each of those faces is one more cell, at a fixed pressure.
    i, j = np.r_[i, [c for c, _, _ in left]], np.r_[j, size + np.arange(len(left))]
    T = np.r_[T, [t for _, t, _ in left]]
    z = np.r_[[x[nodes_of(grid.GetCell(c)), 2].mean() for c in range(size)], [s[2] for s in left]]
    p = np.r_[np.full(size, 1e6), np.full(len(left), 1.1e6)]
    solve = scipy.sparse.linalg.factorized(
        (laplacian(i, j, 1e6 * T, len(p))[:size, :size] + scipy.sparse.diags(1e-7 * V)).tocsc())
    for _ in range(100):
        old = 50 * V * (1 + 1e-9 * (p[:size] - 1e6)) ** 2
        for _ in range(5):
            rho = 1000 * (1 + 1e-9 * (p - 1e6))
            Phi = p[i] - p[j] + 9.81 * (rho[i] + rho[j]) / 2 * (z[i] - z[j])
            F = np.where(Phi > 0, rho[i], rho[j]) / 1e-3 * T * Phi
            outflow = np.bincount(i, F, len(p)) - np.bincount(j, F, len(p))
            p[:size] -= solve(50 * V * (rho[:size] / 1000) ** 2 - old + outflow[:size])

    deck = decks / "vtk/3D_10x10x10_compressible_tetra_gravity_smoke.xml"
    state = state_of(program, folder, deck)
    print("The tetrahedra differ from SciPy's by", np.abs(state[:, 4] - p[:size]).max(), "Pa:",
          {n: round(p[n]) for n in (0, 500, 1000)})
    assert np.allclose(state[:, 4], p[:size], rtol=0, atol=1e-4 * np.ptp(p))


if __name__ == "__main__":
    checks = [(check_boxes,), (check_shapes,)]
    for decks in sys.argv[2:]:
        checks += [(check, Path(decks) / "inputFiles/singlePhaseFlow")
                   for check in (check_prisms, check_tetrahedra)]
    for check, *options in checks:
        with tempfile.TemporaryDirectory() as scratch:
            check(sys.argv[1], Path(scratch), *options)
