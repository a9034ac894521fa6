# The three losses on RumourEval with a small encoder. The other grids in this folder take their settings from here.
output_dir: runs/small
save: nothing
model: {encoder: sentence-transformers/all-MiniLM-L6-v2, pooling: mean, labels: 4-way, max_tokens: 128}
options: {encoder_dropout: false}
training:
  loss: class_balanced_focal
  beta: 0.9999
  gamma: 1.0
  learning_rate: 1.0e-4
  warmup_steps: 0.06
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  num_train_epochs: 1
  keep_best: false
train:
  - {path: rumoureval2019}
validation:
  - {path: rumoureval2019}
test:
  - {path: rumoureval2019}
  - {path: rumoureval2019, name: roots, where: {is_reply: false}}
  - {path: rumoureval2019, name: replies, where: {is_reply: true}}

grid:
  title: Three losses on RumourEval, 4-way
  note: The paper's figures are BERTweet-large's, from its Table 8.
  seeds: [1, 2, 3]
  columns:
    - {name: Precision, score: macro_precision}
    - {name: Recall, score: macro_recall}
    - {name: Macro-F1}
  rows:
    - {name: Cross-entropy, set: {training.loss: cross_entropy}, paper: [68.6±5.0, 62.4±1.3, 64.0±1.5]}
    - {name: Weighted cross-entropy, set: {training.loss: weighted_cross_entropy}, paper: [68.4±4.3, 62.1±2.5, 63.0±2.9]}
    - {name: Class-balanced focal, paper: [74.4±3.9, 61.8±1.8, 65.7±1.4]}
