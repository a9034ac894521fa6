# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
like: finding
title: Finding from evidence, multilingual
lead: >-
  A tuned multilingual NLI encoder under two small fitted layers. No row of FactOReS, on which it is scored, was used
  to train it.
languages: [en, es, pt, fr, de, it, ru, hi, ar, zh]  # Those that it was trained on.
limits:
  - It was trained on English corpora, Arabic headlines, and model-written rows in the other languages.
  - Only its Spanish and Arabic have been tested on real text.
  - It often misses support that is partial or indirect.
  - Its confidence is less reliable on other kinds of text than it was fitted on.
sources:
  written-hindi:
    title: Model-written Hindi posts
    terms: MIT, as part of this project.
  written-russian:
    title: Model-written Russian posts
    terms: MIT, as part of this project.
