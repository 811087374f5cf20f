import random
import sys

random.seed(sys.argv[1])
n = random.randint(1, 50)
coins = [1, *random.sample(range(2, 1000), n - 1)]
print(n, random.randint(1, 5000))
print(*coins)
