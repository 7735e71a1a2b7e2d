"""flow3d-doctor on folders and processes, and where it has nothing to judge. Needs no nvcc."""

import os
import struct
import subprocess

from support.workshop import Workshop


def container(capability, ptx=False):
    """NVIDIA's container with one image, in the layout that gpu_files.py confirms."""
    image = struct.pack("<HHIQIIHHIIIQQQ", 1 if ptx else 2, 0x101, 64, 4096, 0, 0,
                        *((0, 8) if ptx else (7, 1)), capability, 0, 0, 0, 0, 0) + bytes(4096)
    return struct.pack("<IHHQ", 0xba55ed50, 1, 16, len(image)) + image


class ManyFiles(Workshop):
    def gpu_library(self, name, *containers, flags=(), code=""):
        data = ",".join(map(str, b"".join(containers)))
        return self.shared_library(name, code + f"""
            __attribute__((section(".nv_fatbin"), used)) unsigned char code[] = {{{data}}};""",
                                   *flags)

    def verdicts(self, *arguments, status):
        libraries = self.doctor("--arch", "120", *arguments, status=status)["files"][0]["libraries"]
        return [(os.path.basename(each["path"]), each["verdict"]) for each in libraries]

    def test_a_folder_lists_the_culprits_first(self):
        self.gpu_library("env/lib/liba.so", container(120))
        self.gpu_library("env/lib/libb.so", container(80, ptx=True))
        self.gpu_library("env/site-packages/trees/lib/libz.so", container(70), container(80),
                         container(120))
        self.shared_library("env/lib/libplain.so")
        (self.folder / "env/lib/liba.so.1").symlink_to("liba.so")
        (self.folder / "env/lib64").symlink_to("lib")
        (self.folder / "env/lib/up").symlink_to("../..")
        (self.folder / "env/nowhere").symlink_to("absent")
        (self.folder / "env/loop").symlink_to("loop")
        os.mkfifo(self.folder / "env/pipe")
        self.gpu_library("libabove.so", container(70))

        self.assertEqual(self.verdicts("env/", status=4),
                         [("libz.so", "cannot run"), ("libb.so", "JIT"), ("liba.so", "native")])
        self.assert_says(self.said, "cannot run site-packages/trees/lib/libz.so 2 of its 3 objects",
                         "Install a build of the Python package trees that supports sm_120")
        self.assertEqual(self.said.count("error:"), 1)

    def test_a_culprit_outside_the_folder_is_found(self):
        hypre = self.gpu_library("far/libHYPRE.so", container(70))
        self.gpu_library("linked/libother.so", container(70))
        self.shared_library("prefix/libuser.so", "", hypre, f"-Wl,-rpath,{hypre.parent}")
        (self.folder / "prefix/view").symlink_to("../linked")
        self.assertEqual(self.verdicts("prefix", status=4),
                         [("libHYPRE.so", "cannot run"), ("libother.so", "cannot run")])

    def test_an_all_clear_needs_everything_to_be_judged(self):
        whole = self.gpu_library("env/liba.so", container(120)).read_bytes()
        self.assertTrue(self.doctor("--arch", "120", "env")["can_run"])
        self.assert_says(self.said, "Everything can run")

        (self.folder / "env/libshort.so").write_bytes(whole[:2000])
        self.write("env/kernel.cubin", "")
        self.shared_library("env/libjit.so", "int cuModuleLoad(); void f() { cuModuleLoad(); }")
        self.shared_library("env/libuser.so", "", self.shared_library("libcusparse.so.99"))
        self.doctor("--arch", "120", "env")
        self.assert_says(self.said, "libshort.so: it is cut short", "kernel.cubin", "libjit.so",
                         "not judged: libcusparse.so.99")
        self.assertNotIn("Everything can run", self.said)

    def test_without_gpu_code_nothing_is_judged(self):
        self.shared_library("env/libplain.so")
        (self.folder / "empty").mkdir()
        for path in "env/libplain.so", "env", "empty":
            self.assertIsNone(self.doctor("--arch", "120", path)["can_run"])
            self.assert_says(self.said, "Nothing was judged", "--pid")
            self.assertNotIn("can run", self.said)

    def test_nvidias_libraries_alone_are_no_all_clear(self):
        blas = self.gpu_library("libcublas.so.13", container(120))
        self.shared_library("libuser.so", "", blas, "-Wl,-rpath,$ORIGIN")
        self.doctor("--arch", "120", "libuser.so")
        self.assert_says(self.said, "only NVIDIA's libraries were judged")
        self.doctor("--arch", "120", blas)
        self.assert_says(self.said, "Everything can run")

    def test_a_process_is_judged_with_its_plug_ins(self):
        plug_in = self.gpu_library("plug ins/libold.so", container(70))
        self.make("cc", "-o", "host", self.write("host.c", """#include <dlfcn.h>
            #include <stdio.h>
            int main(int argc, char** argv) {
              puts(dlopen(argv[1], RTLD_NOW) ? "loaded" : dlerror());
              fflush(stdout);
              return getchar() != EOF;
            }"""), "-ldl")
        with subprocess.Popen([self.folder / "host", plug_in], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, text=True) as host:
            self.assertEqual(host.stdout.readline(), "loaded\n")
            for arguments in ["--pid", str(host.pid)], [str(host.pid)]:
                self.assertEqual(self.verdicts(*arguments, status=4), [("libold.so", "cannot run")])

            # An upgrade does not reach a process that is running.
            plug_in.unlink()
            self.gpu_library("plug ins/libold.so", container(120))
            said = self.attempt(os.environ["FLOW3D_DOCTOR"], "--arch", "120", str(host.pid)).stdout
            self.assertRegex(said, r"libold.so \(deleted\)( cannot run|, cannot read)")
        self.doctor("--pid", str(host.pid), status=2)
        self.assert_says(self.said, f"cannot read process {host.pid}: there is none")

    def test_a_large_tree_shows_progress_apart_from_the_report(self):
        library = self.shared_library("env/liba.so")
        for k in range(1000):
            os.link(library, f"{library}.{k}")
        self.doctor("env")
        self.assert_says(self.said, "read 1000 of 1001 binaries")

    def test_a_driver_must_know_the_card(self):
        files = [self.gpu_library("liba.so", container(50, ptx=True)),
                 self.shared_library("libplain.so")]
        for card, driver, cure in [("120", "12.4", "12.8 or later"),
                                   ("121", "12.8", "12.9 or later"),
                                   ("70", "13.1", "13.0 or earlier")]:
            for file in [], files[:1], files[1:]:
                report = self.doctor("--arch", card, "--driver", driver, *file, status=4)
                self.assertNotIn(True, [each["can_run"] for each in [report, *report["files"]]])
                self.assert_says(self.said, f"does not know sm_{card}", cure)
        self.assertTrue(self.doctor("--arch", "120", "--driver", "12.8", files[0])["can_run"])
