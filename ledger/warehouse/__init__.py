"""A group of casinos: each ledger adds Parquet files to one folder, and SQL adds them up."""
