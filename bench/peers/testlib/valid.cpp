// Validates what gen.cpp prints: a tree if TREE is defined, and else an array.
#include "testlib.h"

#include <numeric>

int main(int count, char **arguments) {
    registerValidation(count, arguments);
    const int n = inf.readInt(1, 2'000'000, "n");
    inf.readEoln();
#ifdef TREE
    std::vector<int> leaders(n + 1);
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](int vertex) {
        while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
        return vertex;
    };
    for (int edge = 1; edge < n; edge++) {
        const int u = leader(inf.readInt(1, n, "u"));
        inf.readSpace();
        const int v = leader(inf.readInt(1, n, "v"));
        inf.readEoln();
        ensuref(u != v, "a cycle");
        leaders[u] = v;
    }
#else
    inf.readInts(n, 1, 1'000'000'000, "a");
    inf.readEoln();
#endif
    inf.readEof();
}
