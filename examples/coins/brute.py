"""The fewest coins that pay a sum. The input is their number and the sum, then their values."""

_, total = map(int, input().split())
coins = list(map(int, input().split()))
fewest = [0]
for paid in range(1, total + 1):
    fewest.append(1 + min(fewest[paid - coin] for coin in coins if coin <= paid))
print(fewest[total])
