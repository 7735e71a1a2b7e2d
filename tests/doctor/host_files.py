"""flow3d-doctor on files without GPU code: their libraries, their MPIs, damage, and the driver."""

import ctypes.util
import os
import re
import unittest
from pathlib import Path

from support.workshop import Workshop


class Libraries(Workshop):
    def program(self, *flags, code="int main() { return 0; }"):
        self.make("cc", self.write("main.c", code), "-o", "main", "-Wl,--no-as-needed",
                  "-Wl,--allow-shlib-undefined", *flags)
        return "./main"

    def assert_as_the_loader(self, program, **variables):
        listing = self.attempt("ldd", program, **variables).stdout
        expected = {Path(self.folder, path).resolve()
                    for path in re.findall(r"(\S+) \(0x", listing) if "/" in path}
        report = self.doctor(program, status=4 if "not found" in listing else 0, **variables)
        found = {Path(library["path"]).resolve() for library in report["files"][0]["libraries"][1:]}
        self.assertEqual(found, expected)
        return found

    def test_the_search_follows_rpath_runpath_and_the_environment(self):
        for place in "near", "far":
            self.shared_library(f"{place}/libinner.so")
        outer = self.shared_library("near/libouter.so", "", "-Lnear", "-linner")
        far = str(self.folder / "far")
        paths = [outer, "-Wl,-rpath,$ORIGIN/near", "-Wl,-rpath-link,near"]

        with_rpath = self.program(*paths, "-Wl,--disable-new-dtags")
        self.assertIn(self.folder / "near/libinner.so",
                      self.assert_as_the_loader(with_rpath, LD_LIBRARY_PATH=far))

        with_runpath = self.program(*paths, "-Wl,--enable-new-dtags")
        self.assertIn(self.folder / "far/libinner.so",
                      self.assert_as_the_loader(with_runpath, LD_LIBRARY_PATH=far))
        self.assert_as_the_loader(with_runpath)
        self.assert_says(self.said, "libouter.so needs libinner.so, which is not found")

    def test_the_systems_libraries_are_found(self):
        self.assertGreater(len(self.assert_as_the_loader(os.environ["FLOW3D_DOCTOR"])), 3)

    def test_a_cycle_ends(self):
        self.shared_library("liba.so")
        self.shared_library("libb.so", "", "-L.", "-la", "-Wl,-rpath,$ORIGIN")
        self.shared_library("liba.so", "", "-L.", "-lb", "-Wl,-rpath,$ORIGIN")
        libraries = self.doctor("liba.so")["files"][0]["libraries"]
        names = [Path(library["path"]).name for library in libraries]
        self.assertEqual((names.count("liba.so"), names.count("libb.so")), (1, 1))

    def test_nothing_is_executed(self):
        leaves_mark = """#include <stdio.h>
            __attribute__((constructor)) static void mark(void) { fopen("mark", "w"); }"""
        library = self.shared_library("libmark.so", leaves_mark)
        program = self.program(library, "-Wl,-rpath,$ORIGIN")

        self.doctor(program, library)
        self.assertFalse((self.folder / "mark").exists())
        self.make(program)
        self.assertTrue((self.folder / "mark").exists())

    def test_two_mpis_are_named_with_their_users_and_a_profiler_is_none(self):
        mpi = "int MPI_Init() { return 0; } int PMPI_Init() { return 0; }"
        first = self.shared_library("libmpi.so.40", mpi)
        second = self.shared_library("libmpi.so.12", mpi)
        profiler = self.shared_library("libtrace.so", "int MPI_Init() { return 0; }")
        hypre = self.shared_library("libHYPRE.so", "", second, "-Wl,-rpath,$ORIGIN")

        self.doctor(self.program(first, profiler, "-Wl,-rpath,$ORIGIN"))
        self.doctor(self.program(first, hypre, "-Wl,-rpath,$ORIGIN"), status=4)
        self.assert_says(self.said, "two MPIs", f"{first} (for ./main)", f"{second} (for {hypre})")

    def test_two_blas_clash_only_if_their_widths_differ(self):
        narrow, other, wide = (self.shared_library(name, "void daxpy_() {}") for name in
                               ("libblas.so.3", "libopenblas.so.64", "libblas64.so.3"))

        self.doctor(self.program(narrow, other, "-Wl,-rpath,$ORIGIN"))
        self.assertNotIn("two BLAS", self.said)
        self.doctor(self.program(narrow, wide, "-Wl,-rpath,$ORIGIN"))
        self.assert_says(self.said, f"{narrow} (for ./main) has 32", f"{wide} (for ./main) 64")

    def test_a_name_stays_text(self):
        name = 'a "b" \\ é\n.so'
        self.shared_library("liba.so").rename(self.folder / name)
        self.assertEqual(self.library(name)["path"], name)


class BadInput(Workshop):
    def test_files_that_cannot_be_read(self):
        whole = self.shared_library("liba.so").read_bytes()
        (self.folder / "short.so").write_bytes(whole[:len(whole) // 2])
        self.make("cc", "-c", "liba.so.c", "-o", "a.o")
        self.make("ar", "rc", "whole.a", "a.o")
        (self.folder / "short.a").write_bytes((self.folder / "whole.a").read_bytes()[:-50])
        self.write("script", "#!/bin/sh\n")
        self.write("empty", "")
        os.mkfifo(self.folder / "pipe")

        self.doctor("whole.a", "a.o")
        for name, reason in [("absent", "No such file"), ("short.so", "cut short"),
                             ("short.a", "cut short"), ("script", "no ELF"), ("empty", "no ELF"),
                             ("pipe", "no ELF")]:
            self.doctor("liba.so", name, status=2)
            self.assert_says(self.said, f"error: cannot read {name}", reason)

    def test_options(self):
        self.shared_library("liba.so")
        for arguments, reason in [(["--arch", "12"], "such as 120"),
                                  (["--arch", "80;90"], "one compute capability"),
                                  (["--arch", "90", "--driver", "580.65"], "nvidia-smi"),
                                  (["--driver", "12.4"], "requires --arch")]:
            self.doctor(*arguments, "liba.so", status=2)
            self.assert_says(self.said, reason)


class Driver(Workshop):
    @unittest.skipIf(ctypes.util.find_library("cuda"), "this machine has a driver")
    def test_none(self):
        self.assertEqual(self.doctor(status=4)["driver"]["state"], "no driver")
        self.assert_says(self.said, "no NVIDIA driver is installed")

    def test_the_toolkits_stub_is_none(self):
        self.install_driver(start=34)
        self.assertEqual(self.doctor(status=4)["driver"]["state"], "no driver")
        self.assert_says(self.said, "stub")

    def test_no_visible_device(self):
        self.install_driver(start=100)
        report = self.doctor(status=4, CUDA_VISIBLE_DEVICES="")
        self.assertEqual(report["driver"], {"state": "no device", "cuda": "13.0"})
        self.assert_says(self.said, "CUDA_VISIBLE_DEVICES is set to ''")

    def test_one_that_does_not_start(self):
        for start, reason in (803, "kernel module"), (999, "made-up fault (error 999)"):
            self.install_driver(start=start)
            self.assertEqual(self.doctor(status=4)["driver"]["state"], "failed")
            self.assert_says(self.said, reason)

    def test_one_older_than_the_runtime(self):
        runtime = self.shared_library("libcudart.so.13")
        self.shared_library("libuser.so", "", runtime, "-Wl,-rpath,$ORIGIN")
        self.install_driver(version=12040)
        self.doctor("libuser.so", status=4)
        self.assert_says(self.said, "the driver is too old: it supports CUDA 12.4", "CUDA 13.0")

    def test_cards_and_wsl2(self):
        self.install_driver(cards="86,120")
        report = self.doctor()
        self.assertEqual([gpu["architecture"] for gpu in report["gpus"]], [86, 120])
        self.assertEqual(report["findings"], [])

        self.install_driver(cards="120", managed=0)
        self.doctor()
        self.assert_says(self.said, "concurrent managed access", "WSL2", "UNIFIED_MEMORY=OFF")
