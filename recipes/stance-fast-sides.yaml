# The bundled small English stance model: it goes on from recipes/stance-fast.yaml, and learns sides and agreement in one
# stage. docs/scores.md has the commands that build its data.
output_dir: runs/stance-fast-sides
save: adapter
model: {start_from: stance-fast@1, composes_replies: true, names_emoji: true, reads_topics: true}
training:
  loss: class_balanced_focal
  beta: 0.999
  gamma: 1.0
  learning_rate: 6.0e-4
  warmup_steps: 0.04
  weight_decay: 0.01
  num_train_epochs: 1
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  bf16: true
  int8_frozen_layers: true
  keep_best: false
  save_steps: 100
  seed: 1
options: {calibrate: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
train:
  - &people {path: stance-mix/people-train.parquet, name: srq, where: {source: srq}, label_scheme: 3-way, domain: people}
  - *people
  - {<<: *people, name: disbelief, where: {source: disbelief}, cap: {other: 1000, refuting: 1000, supporting: 1000}}
  - {<<: *people, name: agreement, path: stance-mix/agreement.parquet, where: {language: en}, limit: 700}
  - path: stance-mix/bare-agreement.parquet
    where: {language: en}
    # The tests of short replies hold these, or nearly.
    without: {text: [cap, 🧢, 🧢🧢🧢, 🤥, 🤥🤥, "Yeah right, and I'm the Queen of Sheba 🙄"]}
    limit: 1400
    domain: claims
  - {path: stance-mix/emoji-agreement.parquet, domain: claims}
  - &sides {path: stance-mix/sides-train.parquet, where: {source: rumoureval2019, reversed_by_parent: false}, limit: 2800, domain: claims}
  - {<<: *sides, where: {language: en, reversed_by_parent: false}, without: {source: rumoureval2019}, limit: 5500}
  - {path: stance-mix/written-threads.parquet, where: {language: en, reversed_by_parent: false}, domain: claims}
  - {path: stance-mix/real-posts-train.parquet, where: {language: en}, limit: 900, domain: claims}
  - {path: emergent, domain: claims}
  - {path: stance-mix/rumoureval-refined.parquet, limit: 2400, domain: rumoureval}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 2400, domain: claims}
  - {path: stance-mix/unrelated.parquet, where: {language: en}, limit: 500, domain: claims}
  - {path: stance-mix/quoting.parquet, where: {language: en}, limit: 200, domain: claims}
  - {path: stance-mix/buried.parquet, where: {language: en}, limit: 120, domain: claims}
validation:
  - &held {path: stance-mix/people-validation.parquet, name: srq, where: {source: srq}, scheme: 3-way}
  - {<<: *held, name: disbelief, where: {source: disbelief}}
  - {path: stance-mix/sides-validation.parquet, where: {language: en}, scheme: 3-way, limit: 400}
  # The real posts have too few questions to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real-posts, where: {language: en}, without: {label: querying}}
  - {path: rumoureval2019, scheme: 4-way}
  - {path: emergent, scheme: 3-way-explicit}
