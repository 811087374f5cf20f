// Both the solution and the naive solver of the stress benchmark. It also stands for a typical
// solution when builds are timed, so it uses a few containers.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n = 0;
    cin >> n;
    vector<long> values(n);
    for (long &value : values) cin >> value;
    sort(values.begin(), values.end());
    map<long, int> counts;
    for (long value : values) counts[value]++;
    long sum = 0;
    for (auto [value, count] : counts) sum += value * count;
    cout << sum << "\n";
}
