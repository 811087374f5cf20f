"""The fewest coins that pay a sum. The input has the number of kinds of coin and the sum, and then
the kinds. A coin of 1 is always at hand too."""

_, total = map(int, input().split())
coins = [1, *map(int, input().split())]
fewest = [0]
for paid in range(1, total + 1):
    fewest.append(1 + min(fewest[paid - coin] for coin in coins if coin <= paid))
print(fewest[total])
