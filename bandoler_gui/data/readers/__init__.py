"""Readers of table files: delimited text, workbooks, Parquet and ARFF."""
