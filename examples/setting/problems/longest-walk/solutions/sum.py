# Right on a path, where the walk takes every trail.
n = int(input())
print(sum(int(input().split()[2]) for _ in range(n - 1)))
