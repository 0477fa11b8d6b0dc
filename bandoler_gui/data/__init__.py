"""From files to encoded rows."""
