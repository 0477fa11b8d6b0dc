"""Change alerts: detects concept drift in rows that come in time order."""
