"""Fast scoring of posts and claims."""
