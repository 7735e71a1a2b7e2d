"""Configuring against installations that do not suit each other.

Needs Debian's Kokkos and hypre, nvcc, and the pinned Kokkos and Kokkos Kernels for sm_120.
"""

import re
import shutil
import subprocess
from pathlib import Path

from support.workshop import SOURCE, Workshop, real

# Kept between tests, so that the audit builds its doctor once.
BUILD = SOURCE / "build/audit"

# The calls by which the audit measures a hypre.
HYPRE = """
#define SWAP(name, T) void name(T* v, int i, int j) { T t = v[i]; v[i] = v[j]; v[j] = t; }
SWAP(hypre_swap, int) SWAP(hypre_BigSwap, BIG) SWAP(hypre_swap_c, REAL)
int HYPRE_VersionNumber(int* a, int* b, int* c, int* all) { *all = RELEASE; return 0; }
"""


class Audit(Workshop):
    @classmethod
    def setUpClass(cls):
        cls.kokkos, cls.kernels = map(Path, subprocess.check_output(
            [SOURCE / "scripts/tpl/build", "--backend", "cuda", "--arch", "120", "kokkos",
             "kokkos-kernels"], text=True).split())
        cls.gpu = [f"-DKokkosKernels_ROOT={cls.kernels}", "-DCMAKE_CUDA_ARCHITECTURES=120"]

    def configure(self, *options, refused=True):
        (BUILD / "CMakeCache.txt").unlink(missing_ok=True)
        done = self.attempt("cmake", "-S", SOURCE, "-B", BUILD, "-G", "Ninja",
                            "-DFLOW3D_BUILD_TESTS=OFF", *options)
        self.assertEqual(done.returncode != 0, refused, done.stderr)
        return done.stderr

    def hypre(self, defines=(), big="int", number="double", linked=()):
        """A stand-in with Debian's headers, as the option that names it."""
        root = self.folder / "hypre"
        shutil.copytree("/usr/include/hypre", root / "include", dirs_exist_ok=True)
        header = root / "include/HYPRE_config.h"
        text = header.read_text()
        header.write_text(text + "".join(f"#define {name} 1\n" for name in defines))
        release = re.search(r"HYPRE_RELEASE_NUMBER +(\d+)", text)[1]
        self.shared_library("hypre/lib/libHYPRE.so", HYPRE, f"-DBIG={big}", f"-DREAL={number}",
                            f"-DRELEASE={release}", *linked)
        return f"-DHYPRE_ROOT={root}"

    def gpu_hypre(self, flag):
        return self.hypre(["HYPRE_USING_CUDA"], linked=[self.gpu_object("scan", flag)])

    def test_installations_that_suit_are_accepted(self):
        self.configure(self.hypre(), refused=False)
        self.configure(*self.gpu, "-DFLOW3D_ENABLE_HYPRE=OFF", refused=False)

    def test_hypres_architecture(self):
        for flag, verdict in (real(80), "cannot run"), ("-arch=sm_80", "runs by JIT"):
            self.assert_says(self.configure(*self.gpu, self.gpu_hypre(flag)),
                             "hypre is built for another architecture than 120", verdict, "sm_80",
                             "-DHYPRE_CUDA_SM=120")

    def test_kokkos_architecture(self):
        options = [self.gpu[0], "-DFLOW3D_ENABLE_HYPRE=OFF"]
        self.assert_says(self.configure(*options, "-DCMAKE_CUDA_ARCHITECTURES=90"),
                         "Kokkos is built for another architecture", "-DKokkos_ARCH_HOPPER90=ON")
        self.assert_says(self.configure(*options, "-DCMAKE_CUDA_ARCHITECTURES=121"),
                         "is built for sm_120, compute_120", "ends in 121")

    def test_gpu_support(self):
        self.assert_says(self.configure(*self.gpu), "libHYPRE.so) has no GPU support", "_CUDA=ON")
        self.assert_says(self.configure(self.gpu_hypre(real(80))), "and Kokkos has none")
        self.assert_says(self.configure(self.gpu[1]), "Kokkos (", "-DKokkos_ENABLE_CUDA=ON")
        self.assert_says(self.configure(self.gpu[0]), "Set CMAKE_CUDA_ARCHITECTURES")

    def test_two_kokkos_installations(self):
        other = shutil.copytree(self.kokkos, self.folder / "other")
        self.assert_says(self.configure(*self.gpu, f"-DKokkos_ROOT={other}"),
                         "was built on another Kokkos installation", str(self.kokkos), str(other),
                         "CUDA", "-DKokkos_ROOT")
        self.assert_says(self.configure(f"-DKokkos_ROOT={other}"), "another Kokkos installation")

    def test_another_mpi(self):
        mpi = self.shared_library("other/libmpi.so.12", "int PMPI_Init() { return 0; }")
        self.assert_says(self.configure(self.hypre(linked=[mpi, f"-Wl,-rpath,{mpi.parent}"])),
                         f"was built with another MPI ({mpi})", "-DMPI_C_COMPILER=")
        calls = self.write("calls.c", "int MPI_Bcast(); int all() { return MPI_Bcast(); }")
        self.assert_says(self.configure(self.hypre(linked=[calls])), "another MPI (MPICH)")
        self.assert_says(self.configure(self.hypre(["HYPRE_SEQUENTIAL"])), "has no MPI")

    def test_a_static_hypre_and_a_compiler_that_is_mpis(self):
        option = self.hypre()
        library = self.folder / "hypre/lib/libHYPRE.so"
        library.unlink()
        calls = self.write("calls.c", "int MPI_Bcast(); int all() { return MPI_Bcast(); }")
        self.make("cc", "-c", "-fPIC", calls, f"{library}.c", "-DBIG=long", "-DREAL=double",
                  "-DRELEASE=0")

        self.make("ar", "rc", library.with_suffix(".a"), "libHYPRE.so.o")
        self.assert_says(self.configure(option), "global index width is 64 bits")
        self.make("ar", "rc", library.with_suffix(".a"), "calls.o")
        self.assert_says(self.configure(option, "-DCMAKE_C_COMPILER=mpicc"), "another MPI (MPICH)")

    def test_index_width(self):
        self.assert_says(self.configure(self.hypre(big="long")),
                         "global index width is 64 bits, and theirs is 32", "HYPRE_ENABLE_MIXEDINT")
        self.configure(self.hypre(["HYPRE_MIXEDINT"], big="long"), refused=False)

    def test_a_blas_of_another_width(self):
        blas = self.shared_library("other/libblas64.so.3", "void daxpy_() {}")
        self.assert_says(self.configure(self.hypre(linked=[blas, f"-Wl,-rpath,{blas.parent}"])),
                         f"index width of 64 bits ({blas})", "-DKokkosKernels_ENABLE_TPL_BLAS=OFF")

    def test_precision(self):
        self.assert_says(self.configure(self.hypre(["HYPRE_SINGLE"], number="float")),
                         "has single precision", "-DHYPRE_ENABLE_SINGLE=OFF")
        self.assert_says(self.configure(self.hypre(number="float")), "precision is 32 bits")

    def test_a_root_that_holds_nothing(self):
        self.assert_says(self.configure(f"-DHYPRE_ROOT={self.folder}"), "but CMake took /usr/")
