"""Chinese words for a whole shard, as arrays and without an object for each: rjieba's cuts, and how rare each is."""
