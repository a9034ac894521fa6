# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
title: Claim veracity, MultiFC
lead: >-
  Ranked evidence, metadata and label embeddings over a tuned sentence encoder, beside a linear model over words.
license: other  # The Hub's identifier. Some of the training data states no licence, so no standard one fits.
limits:
  - Much of its score comes from pages that name the verdict. Without them it is little more accurate than each site's
    majority label.
  - It is below the MultiFC paper's best model.
  - It reads English only.
