#!/usr/bin/env python3
"""against_cuobjdump.py DOCTOR CUOBJDUMP FILE...: both must find the same targets in each file."""

import json
import re
import subprocess
import sys

doctor, cuobjdump, *files = sys.argv[1:]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


with_code = 0
for file in files:
    library = json.loads(output_of(doctor, "--json", file))["files"][0]["libraries"][0]
    listing = output_of(cuobjdump, "--all-fatbin", "--list-elf", "--list-ptx", file)
    # cuobjdump spells PTX targets with sm_ too, and drops the f of machine code.
    ours = ({name.rstrip("f") for name in library["machine_code"] if name.startswith("sm_")},
            {name.replace("compute_", "sm_") for name in library["ptx"]})
    theirs = tuple(set(re.findall(rf"\.(sm_\w+)\.{kind}$", listing, re.MULTILINE))
                   for kind in ("cubin", "ptx"))
    assert ours == theirs, f"{file}: {ours} against cuobjdump's {theirs}"
    with_code += any(ours)

assert with_code > 0, "none of the files has GPU code"
print(f"{len(files)} files agree with cuobjdump; {with_code} have GPU code")
