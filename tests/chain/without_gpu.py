"""A GPU build of flow3d, FLOW3D_PROGRAM, where it cannot run."""

import ctypes.util
import json
import os
import unittest

from support.workshop import SOURCE, Workshop


class WithoutGpu(Workshop):
    def flow3d(self, *arguments, status, **variables):
        done = self.attempt(os.environ["FLOW3D_PROGRAM"], "-i", SOURCE / "inputs/layers.xml",
                            "--solver", "kokkos", *arguments, **variables)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def test_help_version_and_check_work(self):
        self.install_driver(start=100)
        self.assert_says(self.flow3d("--help", status=0), "--check")
        self.assert_says(self.flow3d("--version", status=0), "flow3d ")
        self.assert_says(self.flow3d("--check", status=0), "the deck is valid")

    @unittest.skipIf(ctypes.util.find_library("cuda"), "this machine has a driver")
    def test_no_driver(self):
        self.assert_says(self.flow3d("--check", status=0), "the deck is valid")
        self.assert_says(self.flow3d(status=4), "no NVIDIA driver is installed")

    def test_no_visible_device(self):
        self.install_driver(start=100)
        self.assert_says(self.flow3d(status=4, CUDA_VISIBLE_DEVICES=""), "no GPU is visible")

    def test_an_old_driver(self):
        self.install_driver(version=10020)
        self.assert_says(self.flow3d(status=4), "the driver is too old: it supports CUDA 10.2")

    def test_all_of_its_code_has_ptx_for_later_cards(self):
        if os.environ["FLOW3D_ARCHITECTURE"].endswith(("-real", "a", "f")):
            self.skipTest("this architecture reaches no later card")
        if not os.environ["FLOW3D_PINNED_CHAIN"]:
            self.skipTest("another Kokkos decides whether there is PTX")
        libraries = self.doctor("--arch", "990", os.environ["FLOW3D_PROGRAM"])["files"][0]
        self.assertIn(("flow3d", "JIT"),
                      [(each["owner"], each["verdict"]) for each in libraries["libraries"]])

    def test_another_card(self):
        self.install_driver(cards="35", version=99000)
        self.assert_says(self.flow3d(status=4), "libflow3d.so) cannot run on the Test Card, which "
                         "is sm_35: it has", "CMAKE_CUDA_ARCHITECTURES to 35")
        self.assertEqual(json.loads((self.folder / "report.json").read_text())["status"], "machine")
