# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
title: Claim veracity, MultiFC
lead: >-
  A small baseline of averaged word embeddings, with ranked evidence, metadata and label embeddings.
license: null  # The Hub's identifier.
limits:
  - It beats each site's majority label in macro-F1 but hardly in micro-F1, and is well below the MultiFC paper's best model.
  - It reads English only, and ignores word order.
