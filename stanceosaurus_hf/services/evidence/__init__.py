"""Passages about a claim, from Wikipedia, the web and fact-checkers."""
