// The clearing farthest from any other is an end of a longest walk.
#include <algorithm>
#include <cstdio>
#include <vector>

std::vector<std::pair<int, int>> trails[100001];

// The distance to the farthest clearing, and that clearing.
std::pair<long long, int> farthest(int at, int from) {
    std::pair<long long, int> best(0, at);
    for (auto [next, length] : trails[at]) {
        if (next == from) continue;
        auto beyond = farthest(next, at);
        beyond.first += length;
        best = std::max(best, beyond);
    }
    return best;
}

int main() {
    int n, u, v, w;
    if (std::scanf("%d", &n) != 1) return 1;
    while (std::scanf("%d %d %d", &u, &v, &w) == 3) {
        trails[u].emplace_back(v, w);
        trails[v].emplace_back(u, w);
    }
    std::printf("%lld\n", farthest(farthest(1, 0).second, 0).first);
}
