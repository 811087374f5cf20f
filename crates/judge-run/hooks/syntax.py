"""Fails on the first syntax error in the files named. Python 2 runs this too."""

import sys

sys.tracebacklimit = 0
for path in sys.argv[1:]:
    with open(path, "rb") as source:
        compile(source.read(), path, "exec")
