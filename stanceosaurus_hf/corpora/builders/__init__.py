"""One module for each corpus, named after it.

Its `read` turns the folder of the makers' files into configs, and its `FEATURES` declares any but stance rows.
"""
