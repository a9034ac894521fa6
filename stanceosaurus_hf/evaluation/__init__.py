"""Scores predictions against labels, with intervals and breakdowns."""
