// Wrong: it looks only at neighbours.
#include <cstdio>

int main() {
    int n, before = 0;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 1, value; std::scanf("%d", &value) == 1; before = value, i++)
        if (value == before) return std::printf("%d %d\n", i - 1, i) < 0;
    std::puts("1 2");
}
