"""One module for each method, by family. `protocol` says what each holds, and `table` lists them.

The searches work on reduced scores: each day's coordinates on the leading EOFs (empirical orthogonal
functions, or principal axes), from `numerics.low_rank`. They come in three lengths:

- search scores hold about 98% of the variance, which is enough to compare restarts;
- precise scores hold nearly all of it, up to 99.999%;
- fine scores are on each strip of the map's own EOFs, and the other two are made from them.

The full field is every grid point of the prepared days. A kernel is a function that numba compiles.
"""
