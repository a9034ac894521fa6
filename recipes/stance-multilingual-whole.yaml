# Goes on from recipes/stance-multilingual-agreement.yaml with more of the real pairs outside English, and with people's
# labels of replies. docs/scores.md has the commands that build its data.
output_dir: runs/stance-multilingual-whole
save: adapter
model: {start_from: runs/stance-multilingual-agreement}
training:
  loss: class_balanced_focal
  beta: 0.999
  gamma: 1.0
  learning_rate: 5.0e-4
  warmup_steps: 0.03
  weight_decay: 0.01
  num_train_epochs: 1
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  bf16: true
  int8_frozen_layers: true
  keep_best: false
  save_steps: 100
  seed: 3
options:
  {calibrate: true, row_temperature: true, unseen: [c-stance, reddit-agreement], review_accuracy: 0.8, encoder_dropout: false}
train:
  - &sides {path: stance-mix/sides-train.parquet, where: {language: zh, reversed_by_parent: false}, limit: 2400, domain: claims}
  - {<<: *sides, where: {language: [de, es, ar, ru, pt, fr, hi], reversed_by_parent: false}, limit: 10000}
  - {<<: *sides, path: stance-mix/written-threads.parquet, where: {reversed_by_parent: false}, without: {language: en}, limit: 1400}
  - &people {path: stance-mix/people-train.parquet, name: srq, where: {source: srq}, limit: 1200, label_scheme: 3-way, domain: people}
  - {<<: *people, name: disbelief, where: {source: disbelief}, cap: {other: 550, refuting: 550, supporting: 550}, limit: 1650}
  - {<<: *people, name: zs-csd, where: {source: zs-csd}, limit: 500}
  - {<<: *people, name: agreement, path: stance-mix/agreement.parquet, where: {}, without: {language: [en, zh]}, limit: 700}
  - {path: stance-mix/bare-agreement.parquet, without: {language: en}, limit: 1200, domain: claims}
  - {path: stance-mix/written.parquet, without: {language: en}, limit: 2800, domain: claims}
  - {path: stance-mix/unrelated.parquet, without: {language: en}, domain: claims}
  - {path: stance-mix/real-posts-train.parquet, without: {language: en}, limit: 500, domain: claims}
  - {path: ans, limit: 900, domain: claims}
  - {path: stance-mix/rumoureval-refined.parquet, cap: {discussing: 2200}, limit: 1200, domain: rumoureval}
validation:
  - &held {path: stance-mix/sides-validation.parquet, name: sides-zh, where: {language: zh}, scheme: 3-way, limit: 250}
  - {<<: *held, name: sides-ar, where: {language: ar}}
  - {<<: *held, name: sides-es, where: {language: es}}
  - {<<: *held, name: sides-hi, where: {language: hi}}
  - {<<: *held, name: sides-ru, where: {language: ru}}
  - {<<: *held, name: sides-de-fr-pt, where: {language: [de, fr, pt]}}
  # The real posts have too few questions to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real-posts, without: {language: en, label: querying}, limit: 300}
  - {path: rumoureval2019, scheme: 4-way, cap: {discussing: 400}, limit: 500}
  - {path: ans, scheme: 2-way, limit: 200}
  - &replies {path: stance-mix/people-validation.parquet, name: disbelief, where: {source: disbelief}, scheme: 3-way, limit: 300}
  - {<<: *replies, name: c-stance, where: {source: c-stance}}
  - {<<: *replies, name: reddit-agreement, path: stance-mix/people-train.parquet, where: {source: reddit-agreement}}
