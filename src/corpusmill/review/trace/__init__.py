"""One record's way through the stages, forwards to the dataset and backwards to its file."""
