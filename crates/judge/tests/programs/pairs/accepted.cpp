#include <cstdio>

int main() {
    int n, seen[100] = {};
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 1, value; std::scanf("%d", &value) == 1; seen[value] = i++)
        if (seen[value]) return std::printf("%d %d\n", seen[value], i) < 0;
}
