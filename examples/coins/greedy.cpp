// Wrong: the largest coin that fits is not always the best.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n = 0, sum = 0, used = 0;
    std::cin >> n >> sum;
    std::vector<int> coins(n);
    for (int &coin : coins) std::cin >> coin;
    std::sort(coins.rbegin(), coins.rend());
    for (int coin : coins) used += sum / coin, sum %= coin;
    std::cout << used + sum << "\n";
}
