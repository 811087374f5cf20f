N M K
repeat N { L t[L] }
repeat K { u[N] }
T
repeat T { m[N] }

1 <= N <= 1000
1 <= K, T <= 50_000
1 <= L <= M <= 1e9
1 <= t, u, m <= 1e9
N * (K + T) <= 4e6

# The statement bounds the lists by M alone. This keeps the largest input to a few million tags.
sum(L) <= 4e6
