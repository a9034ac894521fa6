# The runs with context are the focal-loss runs of small/losses.
extends: small/losses

grid:
  title: With and without context on RumourEval, 4-way macro-F1
  note: >-
    The paper's figures, from its Table 11, are for another corpus and loss (Stanceosaurus, cross-entropy,
    BERTweet-large), so compare only the direction.
  columns:
    - {name: Roots, source: roots}
    - {name: Replies, source: replies}
    - {name: All, source: rumoureval2019}
  rows:
    - {name: Without context, set: {model.use_context: false}, paper: [61.4±0.8, 36.9±0.9, 53.8±0.7]}
    - {name: With context, paper: [61.5±1.5, 49.5±2.0, 65.6±0.7]}
