"""flow3d-doctor on what nvcc makes. What nvcc was asked for is the expected answer."""

from support.workshop import Workshop, real


class GpuFiles(Workshop):
    def verdicts(self, file, *cards):
        return [self.verdict("--arch", str(card), file) for card in cards]

    def verdict(self, *arguments, **variables):
        done = self.attempt(self.environment["FLOW3D_DOCTOR"], *arguments, **variables)
        library = self.library(*arguments, status=done.returncode, **variables)
        self.assertEqual(done.returncode, 4 if library["verdict"] == "cannot run" else 0)
        return library["verdict"]

    def main(self, *functions):
        calls = "".join(f"extern void {name}(double*); {name}(0);" for name in functions)
        self.make("cc", "-c", self.write("main.c", f"int main() {{ {calls} }}"))
        return "main.o"

    def test_targets_and_verdicts(self):
        for flags, machine_code, ptx, verdicts in [
            (["-arch=sm_80"], ["sm_80"], ["compute_80"], ["cannot run", "native", "JIT"]),
            ([real(80)], ["sm_80"], [], ["cannot run", "native", "cannot run"]),
            (["-arch=compute_75"], [], ["compute_75"], ["JIT", "JIT", "JIT"]),
            ([real(75), real("90a"), "-Xfatbin=-compress-all"], ["sm_75", "sm_90a"], [],
             ["native", "cannot run", "native"]),
            (["-arch=sm_86", "-rdc=true"], ["sm_86"], ["compute_86"],
             ["cannot run", "native", "JIT"]),
        ]:
            with self.subTest(flags):
                file = self.gpu_object("scan", *flags)
                native = (machine_code + ptx)[0].split("_")[1]
                library = self.library("--arch", native, file)
                self.assertEqual((library["machine_code"], library["ptx"]), (machine_code, ptx))
                self.assertEqual(self.verdicts(file, 75, 86, 90), verdicts)

    def test_suffixes(self):
        if "compute_100f" not in self.make("nvcc", "--help"):
            self.skipTest("this nvcc has no family targets")
        for suffix, verdicts in [("", ["JIT", "JIT", "JIT"]), ("f", ["JIT", "JIT", "cannot run"]),
                                 ("a", ["JIT", "cannot run", "cannot run"])]:
            target = f"compute_100{suffix}"
            file = self.gpu_object("scan", f"-gencode=arch={target},code={target}")
            self.assertEqual(self.library("--arch", "100", file)["ptx"], [target])
            self.assertEqual(self.verdicts(file, 100, 103, 120), verdicts)

    def test_a_shared_library_for_another_card_is_named_with_the_cure(self):
        self.make("nvcc", "-shared", self.gpu_object("scan", real(80)), "-o", "libHYPRE.so")
        self.make("nvcc", self.main("scan", "own"), self.gpu_object("own", "-arch=sm_90"), "-L.",
                  "-lHYPRE", "-Xlinker=-rpath=.", "-o", "program")

        self.install_driver(cards="90", version=99000)
        libraries = self.doctor("program", status=4)["files"][0]["libraries"]
        self.assertEqual([each["verdict"] for each in libraries[:2]], ["native", "cannot run"])
        self.assert_says(self.said, f"hypre ({self.folder}/libHYPRE.so) cannot run on the Test "
                         "Card, which is sm_90: it has machine code for sm_80 and no PTX",
                         "-DHYPRE_CUDA_SM=90")

    def test_a_static_program_is_grouped_by_targets(self):
        self.make("ar", "rc", "libold.a", self.gpu_object("hypre_scan", real(80)),
                  self.gpu_object("sort", real(80)))
        # Linked without an architecture, so that nvcc adds empty code for its default one.
        self.make("nvcc", "-O3", self.main("hypre_scan", "sort", "own"),
                  self.gpu_object("own", "-arch=sm_90"), "libold.a", "-o", "program")

        def groups(file):
            return [(group["verdict"], group["objects"], group["names"])
                    for group in self.library("--arch", "90", file, status=4)["groups"]]

        self.assertEqual(groups("program"), [
            ("cannot run", 2, ["hypre_scan (hypre_scan_kernel)", "sort (sort_kernel)"]),
            ("native", 1, ["own (own_kernel)"])])
        self.assert_says(self.said, "2 objects of hypre", "Rebuild hypre")
        self.assertEqual(groups("libold.a"), [
            ("cannot run", 2, ["hypre_scan.o (hypre_scan_kernel)", "sort.o (sort_kernel)"])])
        self.make("strip", "program")
        self.assertEqual(groups("program"), [("cannot run", 2, []), ("native", 1, [])])

    def test_device_linked_code_falls_back_on_the_ptx_of_all_its_inputs(self):
        main = self.main("scan", "sort")
        scan = self.gpu_object("scan", "-arch=sm_80", "-rdc=true")
        for flag, on_90 in ("-arch=sm_80", "JIT"), (real(80), "cannot run"):
            self.make("nvcc", "-arch=sm_80", main, scan, self.gpu_object("sort", flag, "-rdc=true"),
                      "-o", "program")
            self.assertEqual(self.verdicts("program", 80, 90), ["native", on_90])

    def test_each_device_link_is_judged_apart(self):
        parts = []
        for name, card in ("scan", 80), ("sort", 90):
            parts += [self.gpu_object(name, real(card), "-rdc=true"), f"{name}_linked.o"]
            self.make("nvcc", real(card), "-dlink", parts[-2], "-o", parts[-1])
        self.make("nvcc", "--no-device-link", self.main("scan", "sort"), *parts, "-o", "program")

        groups = self.library("--arch", "90", "program", status=4)["groups"]
        self.assertEqual([(group["verdict"], group["names"]) for group in groups],
                         [("cannot run", ["scan (scan_kernel)"]),
                          ("native", ["sort (sort_kernel)"])])

    def test_only_an_object_without_a_kernel_is_harmless(self):
        for code, verdict in ("", "no GPU code"), ("__global__ void idle() {}", "cannot run"):
            self.make("nvcc", "-c", real(75), "-Xfatbin=-compress-all", self.write("a.cu", code))
            self.assertEqual(self.verdicts("a.o", 90), [verdict])

    def test_code_hidden_by_link_time_optimisation_is_unknown(self):
        file = self.gpu_object("scan", real(80), "-Xcompiler=-flto")
        self.assertEqual(self.verdicts(file, 90), ["unknown"])
        self.assert_says(self.said, "only in the linked program")

    def test_the_driver_and_its_switches(self):
        file = self.gpu_object("scan", "-arch=sm_80")
        major, minor = map(int, self.library("--arch", "80", file)["cuda"].split("."))
        self.assertIn(f"release {major}.", self.make("nvcc", "--version"))

        self.install_driver(cards="80,90", version=1000 * major + 10 * minor)
        self.assertEqual(self.verdict(file), "JIT")
        self.assertEqual(self.verdict(file, CUDA_DISABLE_PTX_JIT="1"), "cannot run")
        self.assert_says(self.said, "CUDA_DISABLE_PTX_JIT is set")
        self.assertEqual(self.verdict("--arch", "90", file, CUDA_DISABLE_PTX_JIT="1"), "cannot run")
        self.assertEqual(self.verdict("--arch", "80", file, CUDA_FORCE_PTX_JIT="1"), "JIT")
        self.assertEqual(self.verdict("--arch", "80", "--driver", f"{major - 1}.9", file),
                         "cannot run")
        self.assert_says(self.said, "the driver is too old")

        self.install_driver(start=100)
        self.assertEqual(self.library(file, status=4)["verdict"], "unknown")
