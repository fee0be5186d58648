"""The wiki and the training samples: arranged from the source's own sentences, or written by a model and checked."""
