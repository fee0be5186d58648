"""Reviewing data like code: what changed between two versions and why, and one record's way through the stages."""
