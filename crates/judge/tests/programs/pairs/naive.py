"""Prints the last pair, where the solver prints the first."""

n, values = int(input()), input().split()
print(*max((i + 1, j + 1) for i in range(n) for j in range(i) if values[i] == values[j]))
