# The weights of the bundled English stance model: it goes on from recipes/stance-sides.yaml, and learns whether a reply
# agrees with its parent. docs/scores.md has the commands that build its data.
output_dir: runs/stance-agreement
save: adapter
model: {start_from: runs/stance-sides, composes_replies: true, names_emoji: true, reads_topics: true}
training:
  loss: class_balanced_focal
  beta: 0.999
  gamma: 1.0
  learning_rate: 3.5e-4
  warmup_steps: 0.04
  weight_decay: 0.01
  num_train_epochs: 1
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  bf16: true
  int8_frozen_layers: true
  keep_best: false
  save_steps: 100
  seed: 2
# No `tune_biases`: here they gain nothing on a dev set that is left out, and overcount support.
options: {calibrate: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
train:
  - &people {path: stance-mix/people-train.parquet, name: srq, where: {source: srq}, label_scheme: 3-way, domain: people}
  - {<<: *people, name: disbelief, where: {source: disbelief}, cap: {other: 600, refuting: 600, supporting: 600}}
  - {<<: *people, name: agreement, path: stance-mix/agreement.parquet, where: {language: en}, limit: 700}
  - path: stance-mix/bare-agreement.parquet
    where: {language: en}
    # The tests of short replies hold these, or nearly.
    without: {text: [cap, 🧢, 🧢🧢🧢, 🤥, 🤥🤥, "Yeah right, and I'm the Queen of Sheba 🙄"]}
    limit: 800
    domain: claims
  - {path: stance-mix/emoji-agreement.parquet, domain: claims}
  - &sides {path: stance-mix/sides-train.parquet, where: {source: rumoureval2019, reversed_by_parent: false}, limit: 1100, domain: claims}
  - {<<: *sides, where: {language: en, reversed_by_parent: false}, without: {source: rumoureval2019}, limit: 1400}
  - {path: stance-mix/real-posts-train.parquet, where: {language: en}, limit: 300, domain: claims}
  - {path: emergent, limit: 1000, domain: claims}
  - {path: stance-mix/rumoureval-refined.parquet, cap: {discussing: 2600}, limit: 1200, domain: rumoureval}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 1200, domain: claims}
  - {path: stance-mix/unrelated.parquet, where: {language: en}, limit: 300, domain: claims}
  - {path: stance-mix/quoting.parquet, where: {language: en}, limit: 100, domain: claims}
  - {path: stance-mix/buried.parquet, where: {language: en}, limit: 60, domain: claims}
validation:
  - &held {path: stance-mix/people-validation.parquet, name: srq, where: {source: srq}, scheme: 3-way}
  - {<<: *held, name: disbelief, where: {source: disbelief}}
  - {path: stance-mix/sides-validation.parquet, where: {language: en}, scheme: 3-way, limit: 400}
  # The real posts have too few questions to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real-posts, where: {language: en}, without: {label: querying}}
  - {path: rumoureval2019, scheme: 4-way}
  - {path: emergent, scheme: 3-way-explicit}
