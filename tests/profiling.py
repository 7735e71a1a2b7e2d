"""What a Kokkos tool sees of a run: nested regions, and a label on every kernel and allocation."""

import os

from support.workshop import SOURCE, Workshop

TOOL = r"""
#include <stdint.h>
#include <stdio.h>
struct Space { char name[64]; };
void kokkosp_push_profile_region(const char* name) { fprintf(stderr, "@push %s\n", name); }
void kokkosp_pop_profile_region(void) { fprintf(stderr, "@pop \n"); }
void kokkosp_begin_parallel_for(const char* name, uint32_t device, uint64_t* id) {
  fprintf(stderr, "@kernel %s\n", name);
}
void kokkosp_allocate_data(struct Space space, const char* name, void* at, uint64_t bytes) {
  fprintf(stderr, "@array %s\n", name);
}
"""


class Profile(Workshop):
    def test_it_follows_the_source(self):
        tool = str(self.shared_library("tool.so", TOOL))
        done = self.attempt(os.environ["FLOW3D_PROGRAM"], "-i", SOURCE / "inputs/wells.xml",
                            "--solver", "kokkos", KOKKOS_PROFILE_LIBRARY=tool,
                            KOKKOS_TOOLS_LIBS=tool)
        self.assertEqual(done.returncode, 0, done.stderr[-2000:])

        stack, kernels, arrays = [], set(), set()
        for line in done.stderr.splitlines():
            kind, _, name = line.partition(" ")
            if kind == "@push":
                stack.append(name)
            elif kind == "@pop":
                stack.pop()
            elif kind == "@kernel":
                kernels.add("/".join([*stack, name]))
            elif kind == "@array":
                arrays.add(name)
        self.assertEqual(stack, [])
        self.assertLessEqual({
            "step/assembly/flow::assemble",
            "step/setup/multigrid::setup/multigrid::coarsen level 0/multigrid::galerkin_product",
            "step/solve/cg/multigrid::level 0/multigrid::presmooth",
            "step/solve/cg/cg::step"}, kernels)
        self.assertTrue(any("level 0/multigrid::level 1/" in kernel for kernel in kernels))
        self.assertIn("system::jacobian", arrays)
        arrays.discard("[unlabeled]")  # Kokkos' own scratch memory for OpenMP's threads.
        self.assertEqual([name for name in arrays if "::" not in name], [])
