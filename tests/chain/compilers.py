"""The check of seconds that comes before a CUDA build."""

import re

from support.workshop import SOURCE, Workshop


class Compilers(Workshop):
    def refusal(self, *options, **variables):
        """What the chain's script says. It must not have begun to build."""
        cache = self.folder / "cache"
        done = self.attempt(SOURCE / "scripts/tpl/build", "--backend", "cuda", *options, "kokkos",
                            FLOW3D_CACHE=str(cache), **variables)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertEqual(list(cache.glob("*/*")), [])
        return done.stderr

    def nvcc_that_says(self, when, complaint):
        nvcc = self.write("bin/nvcc", f"""#!/bin/sh
            case "$*" in
              *--version*) echo "Cuda compilation tools, release 12.4, V12.4.131" ;;
              *--list-gpu-code*) printf 'sm_80\\nsm_90\\n' ;;
              {when}) echo '{complaint}' >&2; exit 1 ;;
            esac""")
        nvcc.chmod(0o755)
        return nvcc

    def test_what_cmake_means_by_an_architecture_is_accepted(self):
        for architecture in "80", "90a", "90-real", "80-virtual":
            self.make(SOURCE / "scripts/tpl/check", "--arch", architecture)

    def test_what_is_not_one_architecture(self):
        for architecture in "", "native", "all", "12.0", "sm_90":
            self.assert_says(self.refusal("--arch", architecture), "such as 90")
        self.assert_says(self.refusal("--arch", "80;90"), "is a list")

    def test_an_architecture_that_this_nvcc_lacks(self):
        release = re.search(r"release ([0-9.]+),", self.make("nvcc", "--version"))[1]
        self.assert_says(self.refusal("--arch", "990"), "not the CUDA version",
                         f"is CUDA {release}", "sm_80")

        old = self.nvcc_that_says("*sm_120*", "nvcc fatal : Unsupported gpu architecture")
        self.assert_says(self.refusal("--arch", "120", "--nvcc", old),
                         "sm_120 needs CUDA 12.8 or later", f"{old} is CUDA 12.4", "sm_80 sm_90")

    def test_a_host_compiler_that_is_too_new(self):
        said = self.refusal("--arch", "90", NVCC_APPEND_FLAGS="-Xcompiler -U__GNUC__,-D__GNUC__=99")
        self.assert_says(said, "is too new for CUDA", "gcc versions later than")

    def test_combinations_known_to_be_bad(self):
        clash = self.nvcc_that_says("*kernel.cu*", 'error: exception specification of "cospi"')
        self.assert_says(self.refusal("--arch", "90", "--nvcc", clash), "glibc", "Use a newer CUDA")
        self.assert_says(self.refusal("--arch", "90-virtual", "--clang", "true"),
                         "Clang cannot embed PTX without machine code")
        old = self.nvcc_that_says("*kernel.cu*", "error: unsupported CUDA gpu architecture")
        self.assert_says(self.refusal("--arch", "90", "--clang", old), "newer Clang")
