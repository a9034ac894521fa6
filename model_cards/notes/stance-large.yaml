# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
like: stance
title: Stance detection, English, large
lead: >-
  A LoRA adapter and a head over a large English NLI encoder, with five labels and leanings.
  Its scores on test sets are in the project's `docs/scores.md`.
