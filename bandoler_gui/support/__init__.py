"""General helpers that every layer may use: errors, files, threads and phrases."""
