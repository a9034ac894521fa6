# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
title: Claim veracity, MultiFC
lead: ""
license: null  # The Hub's identifier.
limits: []
