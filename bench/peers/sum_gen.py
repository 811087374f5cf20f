"""A tiny input for the stress benchmark: n, then n numbers."""

import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(1, 8)
print(n)
print(*(random.randint(1, 20) for _ in range(n)))
