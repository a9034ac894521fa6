"""The public corpora, built into Parquet repos that `datasets.load_dataset` opens."""
