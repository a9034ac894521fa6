"""Finding the claims near a post, and the passages near a claim."""
