# Goes on from recipes/stance-multilingual-sides.yaml, and learns whether a reply agrees with its parent.
# recipes/stance-multilingual-whole.yaml follows. docs/scores.md has the commands that build its data.
output_dir: runs/stance-multilingual-agreement
save: adapter
model: {start_from: runs/stance-multilingual-sides, composes_replies: true, reads_topics: true}
training:
  loss: class_balanced_focal
  beta: 0.999
  gamma: 1.0
  learning_rate: 5.0e-4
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
options: {calibrate: true, tune_biases: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
train:
  - {path: stance-mix/bare-agreement.parquet, without: {language: en}, limit: 2400, domain: claims}
  - &agreement {path: stance-mix/agreement.parquet, where: {language: [zh, de]}, limit: 800, label_scheme: 3-way, domain: replies}
  - {<<: *agreement, where: {}, without: {language: [en, zh, de]}, limit: 1000}
  - {<<: *agreement, path: stance-mix/written-agreement.parquet, where: {language: ru}, limit: 650}
  - {<<: *agreement, path: stance-mix/written-agreement.parquet, where: {}, without: {language: [en, ru]}, limit: 1000}
  - {<<: *agreement, path: stance-mix/people-train.parquet, where: {source: srq}, limit: 700}
  - &sides {path: stance-mix/sides-train.parquet, where: {language: [zh, de], reversed_by_parent: false}, limit: 1500, domain: claims}
  - {<<: *sides, where: {language: [es, ru], reversed_by_parent: false}, limit: 1900}
  - {<<: *sides, where: {language: [ar, hi], reversed_by_parent: false}, limit: 1000}
  - {<<: *sides, where: {language: [pt, fr, it, nl], reversed_by_parent: false}, limit: 1200}
  - {<<: *sides, path: stance-mix/written-threads.parquet, where: {reversed_by_parent: false}, without: {language: en}, limit: 1500}
  - {path: stance-mix/real-posts-train.parquet, without: {language: en}, limit: 400, domain: claims}
  - {path: ans, limit: 450, domain: claims}
  - {path: stance-mix/rumoureval-refined.parquet, cap: {discussing: 1700}, limit: 900, domain: rumoureval}
  - {path: stance-mix/written.parquet, without: {language: en}, limit: 1100, domain: claims}
  - {path: stance-mix/unrelated.parquet, without: {language: en}, limit: 450, domain: claims}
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
