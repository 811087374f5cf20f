n
repeat n-1 { u v w }

2 <= n <= 1e5
1 <= w <= 1e9
tree(n, u, v)
