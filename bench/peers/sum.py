"""Both the solution and the naive solver of the stress benchmark."""

input()
print(sum(map(int, input().split())))
