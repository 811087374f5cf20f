"""Called as `generator.py SEED [n=5]`."""

import random
import sys

random.seed(int(sys.argv[1]))
n = int(sys.argv[2].removeprefix("n=")) if len(sys.argv) > 2 else random.randint(2, 12)
values = random.sample(range(1, 100), n - 1)
values.append(random.choice(values))
print(n)
print(*values)
