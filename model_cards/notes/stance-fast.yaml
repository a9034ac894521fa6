# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
like: stance
title: Stance detection, English, small
lead: >-
  A LoRA adapter and a head over a small English NLI encoder, with five labels and leanings, distilled from
  `stance-large` and then trained for sides. Its scores on test sets are in the project's `docs/scores.md`.
sources:
  real-pairs-taught:
    title: Real posts paired with claims by keyword, labelled by `stance-large`
    made_from: [checkthat21, checkthat22, x-claim]
