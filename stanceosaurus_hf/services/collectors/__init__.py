"""Posts by query, with their reply chains, from the networks that are open."""
