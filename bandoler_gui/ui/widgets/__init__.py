"""General widgets, the theme, and helpers that keep users' text plain."""
