n q k
repeat n { p b[k] }
repeat q { a[k] }

1 <= n, q <= 1e5
1 <= p <= k <= 20
1 <= a, b <= 1e9
