"""A finished CPU build of flow3d, FLOW3D_PROGRAM, that meets other libraries than its own."""

import os

from support.workshop import SOURCE, Workshop


class MixedLibraries(Workshop):
    def refusal(self, *arguments, **variables):
        done = self.attempt(os.environ["FLOW3D_PROGRAM"], "-i", SOURCE / "inputs/layers.xml",
                            *arguments, **variables)
        self.assertEqual(done.returncode, 4, done.stdout + done.stderr)
        return done.stderr

    def test_the_launcher_of_another_mpi(self):
        # Open MPI and MPICH each ignore the other's variables.
        libraries = self.doctor(os.environ["FLOW3D_PROGRAM"])["files"][0]["libraries"]
        ours = next(library["mpi_family"] for library in libraries if library["is_mpi"])
        prefix = "PMI" if ours == "Open MPI" else "OMPI_COMM_WORLD"
        ranks = [self.refusal(**{f"{prefix}_SIZE": "2", f"{prefix}_RANK": rank}) for rank in "01"]
        self.assert_says(ranks[0], "the launcher started 2 ranks", "sees only one")
        self.assertEqual(ranks[1], "")

    def test_srun_without_pmi(self):
        step = {"SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "4"}
        ranks = [self.refusal(**step, SLURM_PROCID=rank) for rank in "03"]
        self.assert_says(ranks[0], "the launcher started 4 ranks", "--mpi=pmix", "--mpi=pmi2")
        self.assertEqual(ranks[1], "")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_one_copy_within_a_slurm_job_runs(self):
        for more in {}, {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PTY_PORT": "1"}:
            done = self.attempt(os.environ["FLOW3D_PROGRAM"], "-i", SOURCE / "inputs/layers.xml",
                                SLURM_NTASKS="4", SLURM_PROCID="0", **more)
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_hypre_with_wider_indices(self):
        if "HYPRE" not in self.make("ldd", os.environ["FLOW3D_PROGRAM"]):
            self.skipTest("this build has no shared hypre")
        wider = self.shared_library("libwider.so", """
            void hypre_BigSwap(__int128* v, int i, int j) { v[i] = v[j]; }""")
        self.assert_says(self.refusal("--solver", "hypre", LD_PRELOAD=str(wider)),
                         "does not match the headers", "global index width is 128 bits")
