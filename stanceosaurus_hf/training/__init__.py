"""Losses, the trainer, recipes and scoring."""
