# As in the paper, the smaller corpus is seen twice an epoch when the two are combined.
extends: small/losses
model: {labels: 3-way}
train:
  - {path: rumoureval2019}
  - {path: emergent}
validation:
  - {path: rumoureval2019}
  - {path: emergent}
test:
  - {path: rumoureval2019}
  - {path: emergent}

grid:
  title: In-domain, combined and EasyAdapt, 3-way macro-F1
  note: >-
    The paper's figures, from its Table 9, are BERTweet-large's with Stanceosaurus where Emergent is here, so compare
    only the order of the rows.
  columns:
    - {name: Emergent, source: emergent}
    - {name: RumourEval, source: rumoureval2019}
  rows:
    - {name: Emergent, set: {train: [emergent], validation: [emergent]}, paper: [66.8, 41.2]}
    - {name: RumourEval, set: {train: [rumoureval2019], validation: [rumoureval2019]}, paper: [40.6, 65.7]}
    - {name: Combined, set: {training.upsample: {emergent: 2}}, paper: [66.2, 60.6]}
    - {name: EasyAdapt, set: {training.upsample: {emergent: 2}, model.head: easyadapt}, paper: [67.4, 65.8]}
