# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
like: stance
title: Stance detection, English, large
limits:
  - Much of its training data is model-written or model-labelled, and no person has checked it. Scores on such data are
    no stand-in for scores on people's labels.
  - It often misses denials among real replies, which tend to be indirect.
  - Its confidence is calibrated on its dev sets, and may be off on other kinds of text.
  - It does not always work out which side a bare "that's not true" takes from the post that it answers.
  - The irrelevant label has been tested only on model-labelled posts, and leanings not at all.
lead: >-
  A LoRA adapter and a head over a large English NLI encoder, with five labels and leanings.
  Its scores on test sets are in the project's `docs/scores.md`.
