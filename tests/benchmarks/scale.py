#!/usr/bin/env python3
"""Times aggregating, filtering and drawing on large made-up traces."""

import subprocess

from measuring import build

subprocess.run([build("tests/benchmarks/bench-scale")], check=True)
