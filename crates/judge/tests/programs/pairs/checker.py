"""Accepts any two positions of equal values."""

import sys
from pathlib import Path

given, output = (Path(path).read_text().split() for path in sys.argv[1:3])
positions = {int(word) for word in output if word.isdigit() and 0 < int(word) < len(given)}
if len(output) != 2 or len(positions) != 2 or len({given[at] for at in positions}) != 1:
    sys.exit("not two positions of equal values")
