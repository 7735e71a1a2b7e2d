"""Where the scripts take their packages from, on machines made of stand-in commands."""

import shutil

from support.workshop import SOURCE, Workshop

TOOLS = ("bash cat cut dirname env flock grep mkdir realpath rm sed sha256sum sort tail touch "
         "uname xargs").split()


class Packages(Workshop):
    def setUp(self):
        super().setUp()
        (self.folder / "bin").mkdir()
        for tool in TOOLS:
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool))
        self.environment = {"PATH": str(self.folder / "bin"), "HOME": str(self.folder)}

    def command(self, name, text=""):
        self.write(f"bin/{name}", f"#!/bin/sh\n{text}").chmod(0o755)

    def apt(self, hypre="2.28.0-8", cmake="3.28.3-1"):
        self.command("apt-get", 'echo apt-get "$@"')
        self.command("dpkg-query", "exit 1")
        self.command("apt-cache", f"""case $2 in libhypre-dev) v={hypre};; cmake) v={cmake};;
            *) v=13.2.0-5;; esac; echo "  Candidate: $v" """)
        self.command("dpkg", """printf '%s\\n' "$4" "$2" | sort -CV""")

    def conda(self, name="micromamba"):
        self.command(name, f'echo {name} "$@"; mkdir -p "$5/etc/conda/activate.d"\n'
                           'echo "export CXX=condas" >"$5/etc/conda/activate.d/gxx.sh"')

    def provide(self, host_config="cpu", root=True, status=0, **variables):
        done = self.attempt("bash", "-c", f"""set -euo pipefail; source "$0"
            can_become_root() {{ {str(root).lower()}; }}; as_root() {{ "$@"; }}; sudo() {{ :; }}
            has_cuda_toolkit() {{ false; }}
            provide_packages {host_config}
            echo "origin=$origin options=${{cmake_options[*]}}. CXX=${{CXX:-}}" """,
                            SOURCE / "scripts/lib/build.sh", **variables)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def test_with_apt_and_root(self):
        self.apt()
        self.conda()
        self.assert_says(self.provide(), "apt-get -qq install", "libhypre-dev", "apt options=.")

    def test_the_pinned_chain_replaces_a_hypre_that_is_too_old(self):
        self.apt(hypre="2.22.1-7")
        said = self.provide()
        self.assert_says(said, "origin=apt options=-DFLOW3D_PINNED_CHAIN=serial")
        self.assertNotIn("libhypre-dev", said)

    def test_conda_serves_without_root_or_with_too_old_a_cmake(self):
        self.conda()
        for cmake, root in ("3.28.3-1", False), ("3.16.3-1", True):
            self.apt(cmake=cmake)
            said = self.provide(root=root)
            self.assert_says(said, "origin=conda options=-DFLOW3D_PINNED_CHAIN=serial. CXX=condas")
            self.assertNotIn("install --no", said)

    def test_each_environment_is_made_once(self):
        self.conda("mamba")
        self.assert_says(self.provide(), "mamba create", "-c conda-forge", "openmpi")
        self.assertNotIn("mamba create", self.provide("openmp"))
        self.assert_says(self.provide("sm_120"), "cuda-nvcc", "options=.")

    def test_a_failed_environment_is_not_kept(self):
        self.command("conda", 'mkdir -p "$5"; exit 1')
        self.provide(status=1)
        self.conda("conda")
        self.assert_says(self.provide(), "conda create")

    def test_the_users_choice(self):
        self.assert_says(self.provide(), "origin=none")
        self.assert_says(self.provide(FLOW3D_PACKAGES="conda", status=4), "micromamba, mamba or")
        self.apt()
        self.assert_says(self.provide(FLOW3D_PACKAGES="none"), "origin=none")
        self.assert_says(self.provide(FLOW3D_PACKAGES="dnf", status=2), "give apt, conda or none")
