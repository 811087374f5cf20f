"""Some two of the n values are equal."""

import sys

(n,), values = [list(map(int, line.split())) for line in sys.stdin]
assert len(set(values)) < len(values) == n and min(values) >= 1
print("n", n)
