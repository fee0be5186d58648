"""Chinese word segmentation for a whole shard: rjieba's cuts, as arrays and without an object for each word."""
