# The inputs of sum_gen.cpp.
n
a[n]

1 <= n <= 8
1 <= a <= 20
