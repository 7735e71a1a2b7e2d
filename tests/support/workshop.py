"""Builds small programs and libraries in a scratch folder, and runs commands on them."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

# The few calls of libcuda.so.1 that tell of the machine.
DRIVER = r"""
#include <string.h>
static const int cards[] = {CARDS};
int cuInit(unsigned flags) { return START; }
int cuDriverGetVersion(int* version) { *version = VERSION; return 0; }
int cuGetErrorString(int error, const char** text) { *text = "made-up fault"; return 0; }
int cuDeviceGetCount(int* count) { *count = sizeof cards / sizeof *cards; return 0; }
int cuDeviceGet(int* device, int ordinal) { *device = ordinal; return 0; }
int cuDeviceGetName(char* name, int size, int device) { strcpy(name, "Test Card"); return 0; }
int cuDeviceGetAttribute(int* value, int which, int device) {
  *value = which == 75 ? cards[device] / 10 : which == 76 ? cards[device] % 10 : MANAGED;
  return 0;
}
"""


class Workshop(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.environment = dict(os.environ)

    def attempt(self, *command, **variables):
        return subprocess.run(command, cwd=self.folder, env={**self.environment, **variables},
                              capture_output=True, text=True, errors="replace", timeout=900)

    def make(self, *command):
        done = self.attempt(*command)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def shared_library(self, name, code="", *flags):
        path = self.write(name + ".c", code).with_suffix("")
        self.make("cc", "-shared", "-fPIC", f"-Wl,-soname,{path.name}", "-Wl,--no-as-needed",
                  f"{path}.c", "-o", path, *flags)
        return path

    def gpu_object(self, name, *flags):
        """An object with the kernel NAME_kernel, and the function NAME that launches it."""
        self.write(f"{name}.cu", f"""
            __global__ void {name}_kernel(double* x) {{ x[threadIdx.x] *= 2; }}
            extern "C" void {name}(double* x) {{ {name}_kernel<<<1, 32>>>(x); }}""")
        self.make("nvcc", "-c", "-Xcompiler=-fPIC", f"{name}.cu", *flags)
        return f"{name}.o"

    def install_driver(self, cards="90", version=13000, start=0, managed=1):
        driver = self.shared_library("driver/libcuda.so.1", DRIVER, f"-DCARDS={cards}",
                                     f"-DVERSION={version}", f"-DSTART={start}",
                                     f"-DMANAGED={managed}")
        self.environment["LD_LIBRARY_PATH"] = os.pathsep.join(
            filter(None, [str(driver.parent), os.environ.get("LD_LIBRARY_PATH")]))

    def assert_says(self, text, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, " ".join(text.split()))

    def doctor(self, *arguments, status=0, **variables):
        """The JSON report, with the text report as `said`."""
        done = self.attempt(os.environ["FLOW3D_DOCTOR"], *arguments, **variables)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.said = done.stdout + done.stderr
        done = self.attempt(os.environ["FLOW3D_DOCTOR"], "--json", *arguments, **variables)
        self.assertEqual(done.returncode, status)
        return json.loads(done.stdout) if status != 2 else None

    def library(self, *arguments, **options):
        """The report on the first file itself."""
        return self.doctor(*arguments, **options)["files"][0]["libraries"][0]


def real(architecture):
    """nvcc's flag for machine code without PTX."""
    return f"-gencode=arch=compute_{architecture},code=sm_{architecture}"
