# XLM-R large, already tuned for NLI, as a teacher for the languages other than English. docs/scores.md has the commands
# that build its data.
output_dir: runs/stance-multilingual-teacher
save: adapter
model:
  encoder: joeddav/xlm-roberta-large-xnli
  post_first: true
  predict_leaning: true
  max_tokens: 128
  composes_replies: true
  reads_topics: true
lora:
  r: 32
  lora_alpha: 32
  target_modules: 'backbone\.encoder\.layer\.(1[2-9]|2[0-3])\..*(query|key|value|dense)'
training:
  loss: class_balanced_focal
  beta: 0.999
  gamma: 1.0
  learning_rate: 4.0e-4
  warmup_steps: 0.04
  weight_decay: 0.01
  num_train_epochs: 1
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  bf16: true
  int8_frozen_layers: true
  keep_best: false
  save_steps: 50
  logging_steps: 25
  seed: 1
options: {calibrate: true, encoder_dropout: false}
train:
  - &sides {path: stance-mix/sides-train.parquet, where: {language: [zh, de], reversed_by_parent: false}, limit: 2200, domain: claims}
  - {<<: *sides, where: {language: [es, ru], reversed_by_parent: false}, limit: 2200}
  - {<<: *sides, where: {language: [ar, hi], reversed_by_parent: false}, limit: 1400}
  - {<<: *sides, where: {language: [pt, fr, it, nl], reversed_by_parent: false}, limit: 1400}
  - {<<: *sides, path: stance-mix/written-threads.parquet, where: {reversed_by_parent: false}, without: {language: en}, limit: 1200}
  - {path: stance-mix/bare-agreement.parquet, without: {language: en}, limit: 600, domain: claims}
  - {path: stance-mix/written.parquet, without: {language: en}, limit: 700, domain: claims}
  - {path: stance-mix/unrelated.parquet, without: {language: en}, limit: 300, domain: claims}
validation:
  - &held {path: stance-mix/sides-validation.parquet, name: sides-zh, where: {language: zh}, scheme: 3-way, limit: 250}
  - {<<: *held, name: sides-es, where: {language: es}}
  - {<<: *held, name: sides-de-fr-pt, where: {language: [de, fr, pt]}}
