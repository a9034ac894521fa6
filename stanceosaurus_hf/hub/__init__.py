"""Building and pushing repos, and filling their cards."""
