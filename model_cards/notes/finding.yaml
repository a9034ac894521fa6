# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
title: Finding from evidence, English
lead: >-
  A tuned NLI encoder under two small fitted layers. No row of Check-COVID, on which it is scored, was used to train or
  choose it.
license: other  # The Hub's identifier. Some of the training data states no licence, so no standard one fits.
limits:
  - It reads English only.
  - It sometimes takes an unrelated fact about the claim's subject for a refutation.
  - Its Check-COVID score is for passages without their papers' titles, and is lower with them.
  - Its confidence was fitted on about 1,900 rows, and is less reliable on other kinds of text.
sources:
  factcheck-bench:
    title: Factcheck-Bench's claims and web passages, labelled by people (Wang et al. 2024)
    terms: Apache-2.0.
  fool-me-twice:
    title: Fool Me Twice's dev set, of claims that people wrote to mislead (Eisenschlos et al. 2021)
    terms: Apache-2.0. Its passages are Wikipedia's, under CC BY-SA.
  multifc-snippets:
    title: MultiFC's search snippets, model-labelled
    made_from: [multifc]
  multifc-claims:
    title: MultiFC's true and false claims, each with five model-labelled snippets
    made_from: [multifc]
  politifact-rulings:
    title: PolitiFact's true and false claims in MultiFC train, with the facts that close each article
    made_from: [multifc]
  politifact-sentences:
    title: PolitiFact's claims in MultiFC train, with each closing sentence as a passage
    made_from: [multifc]
  politifact-dev-rulings:
    title: PolitiFact's true and false claims in MultiFC dev, with the facts that close each article
    made_from: [multifc]
  written:
    title: Model-written claims and passages
    terms: MIT, as part of this project.
