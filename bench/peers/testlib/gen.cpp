// A random tree or array of the size given, as a setter would write it with testlib.
#include "testlib.h"

int main(int count, char **arguments) {
    registerGen(count, arguments, 1);
    const int n = opt<int>(2);
    println(n);
    if (opt<std::string>(1) == "array") {
        std::vector<int> values(n);
        std::generate(values.begin(), values.end(), [] { return rnd.next(1, 1'000'000'000); });
        println(values);
        return 0;
    }
    const std::vector<int> names = rnd.perm(n, 1);
    std::vector<std::pair<int, int>> edges;
    for (int vertex = 1; vertex < n; vertex++) {
        edges.emplace_back(names[vertex], names[rnd.next(vertex)]);
        if (rnd.next(2)) std::swap(edges.back().first, edges.back().second);
    }
    shuffle(edges.begin(), edges.end());
    // `println` would flush each line.
    for (const auto &[u, v] : edges) printf("%d %d\n", u, v);
}
