"""Decks from Python, against the program."""

import os
import signal
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

import numpy as np

import flow3d
from problems import ENVIRONMENT

INPUTS = Path(__file__).parents[2] / "inputs"


class Runs(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_a_run_gives_what_the_program_does(self):
        subprocess.run([os.environ["FLOW3D_PROGRAM"], "-i", INPUTS / "wells.xml", "-p", "cells",
                        "20", "-o", self.folder, "--final-state", self.folder / "last.csv"],
                       env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)
        last = np.loadtxt(self.folder / "last.csv", delimiter=",", skiprows=1)
        wells = np.genfromtxt(self.folder / "wells.csv", None, delimiter=",", names=True,
                              encoding="utf-8")

        flow3d.run(INPUTS / "10x10x10.xml")
        run = flow3d.run(str(INPUTS / "wells.xml"), parameters={"cells": np.int64(20)})

        np.testing.assert_array_equal(run["id"], last[:, 0])
        np.testing.assert_array_equal(run["centre"], last[:, 1:4])
        np.testing.assert_allclose(run["pressure"], last[:, 4], rtol=1e-10)
        np.testing.assert_allclose(run["mass"], run["volume"] * run["porosity"] * run["density"])
        self.assertEqual(run["permeability"].shape, (len(last), 3))
        self.assertEqual(run.report["steps"], len(run.steps["time_s"]))
        self.assertEqual(set(run.wells), set(wells["well"]))
        for name, well in run.wells.items():
            np.testing.assert_allclose(well["bhp_Pa"], wells["bhp_Pa"][wells["well"] == name])

    def test_outputs_are_written_only_to_a_given_folder(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        first = flow3d.run(INPUTS / "10x10x10.xml", backend="kokkos")
        self.assertEqual(os.listdir(), [])
        for _ in range(2):
            second = flow3d.run(INPUTS / "10x10x10.xml", backend="kokkos", output="out")
        self.assertTrue(Path("out/pressure.pvd").exists())
        self.assertTrue(Path("out/earlier-1/pressure.pvd").exists())
        np.testing.assert_array_equal(first["pressure"], second["pressure"])

    def test_a_bad_deck_is_an_exception_and_the_next_run_works(self):
        deck = self.folder / "bad.xml"
        deck.write_text((INPUTS / "10x10x10.xml").read_text().replace('nx="{ 10', 'nx="{ ten'))
        with self.assertRaisesRegex(flow3d.InputError, "bad.xml:2[0-9].*ten"):
            flow3d.run(deck)
        with self.assertRaisesRegex(flow3d.InputError, "cels"):
            flow3d.run(INPUTS / "wells.xml", {"cels": 10})
        self.assertEqual(flow3d.run(INPUTS / "10x10x10.xml").report["status"], "done")

    def test_ctrl_c_stops_a_run_and_leaves_python_its_handler(self):
        # A shell's background job starts with SIGINT ignored, and Python then sets no handler.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, inherited)
        deck = self.folder / "endless.xml"
        deck.write_text((INPUTS / "10x10x10.xml").read_text().replace('"86400"', '"1e12"'))

        def interrupt():
            while not (self.folder / "out/steps.csv").exists():
                threading.Event().wait(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            flow3d.run(deck, output=self.folder / "out")
        self.assertTrue(list(self.folder.glob("out/endless_restart_*")))
        self.assertEqual(flow3d.run(INPUTS / "10x10x10.xml").report["status"], "done")
        with self.assertRaises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
