"""Users' files in, results out: one reader per format, and thread rebuilding."""
