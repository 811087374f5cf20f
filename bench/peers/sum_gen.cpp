// A tiny input for the stress benchmark: n, then n numbers.
#include <bits/stdc++.h>

int main(int, char **arguments) {
    std::mt19937 random(std::atoi(arguments[1]));
    unsigned n = random() % 8 + 1;
    std::cout << n << "\n";
    while (n--) std::cout << random() % 20 + 1 << (n ? " " : "\n");
}
