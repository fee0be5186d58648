"""People's verdicts on pages and samples."""
