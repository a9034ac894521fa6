"""Finds what posts claim, with no claims given."""
