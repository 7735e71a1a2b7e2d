"""The chain's script, where an archive is wrong or memory is short. It uses no network."""

from support.workshop import SOURCE, Workshop


class Building(Workshop):
    def test_a_failure_names_the_package_its_first_error_and_its_log(self):
        curl = self.write("bin/curl", """#!/bin/sh
            while [ "$1" != --output ]; do shift; done
            echo something else >"$2" """)
        curl.chmod(0o755)
        done = self.attempt(SOURCE / "scripts/tpl/build", "--backend", "openmp", "hypre",
                            FLOW3D_CACHE=str(self.folder / "cache"),
                            PATH=f"{curl.parent}:{self.environment['PATH']}")

        self.assertEqual(done.returncode, 1)
        self.assert_says(done.stderr, "hypre did not build. Its first error: error:",
                         "does not have the SHA-256 sum", f"The whole log is {self.folder}")
        self.assertEqual(list(self.folder.glob("cache/installs/*")), [])

    def test_the_count_of_jobs_follows_the_memory(self):
        self.environment.pop("CMAKE_BUILD_PARALLEL_LEVEL", None)
        script = """source "$0"; bytes=$1
            memory_limits() { echo 900000000000; echo "$bytes"; }
            nproc() { echo "${OMP_NUM_THREADS:-16}"; }; OMP_NUM_THREADS=2 job_count"""
        counts = [self.make("bash", "-c", script, SOURCE / "scripts/lib/jobs.sh", f"{gb}000000000")
                  for gb in (1, 7, 64)]
        self.assertEqual(counts, ["1\n", "3\n", "16\n"])
