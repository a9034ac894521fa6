# Makes stance-multilingual@2. docs/scores.md has the commands that build its data.
# It has every source of recipes/stance.yaml, and less of the English ones.
output_dir: runs/stance-multilingual
save: adapter
model:
  encoder: MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7
  post_first: true
  predict_leaning: true
  max_tokens: 128
lora:
  r: 32
  lora_alpha: 32
  target_modules: 'backbone\.encoder\.layer\.([4-9]|1[01])\..*(_proj|dense)'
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
  int8_frozen_layers: true
  keep_best: false
  eval_steps: 2500
  save_steps: 100
  seed: 1
options: {calibrate: true, tune_biases: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
train:
  - &real {path: stance-mix/real-posts-train.parquet, domain: claims}
  - *real
  - *real
  - {path: emergent, domain: claims}
  - {path: ans, limit: 2000, domain: claims}
  - {path: stance-mix/rumoureval-refined.parquet, cap: {discussing: 1600}, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, limit: 1400, domain: rumoureval}
  - {path: stance-mix/written.parquet, without: {language: en}, domain: claims}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 2400, domain: claims}
  - {path: stance-mix/multifc.parquet, limit: 600, domain: claims}
  - {path: stance-mix/mined.parquet, limit: 600, domain: claims}
  - {path: stance-mix/news-threads.parquet, domain: claims}
  - {path: stance-mix/reactions.parquet, limit: 2400, domain: claims}
  - {path: stance-mix/unrelated.parquet, limit: 1400, domain: claims}
  - {path: stance-mix/quoting.parquet, limit: 700, domain: claims}
  - {path: stance-mix/buried.parquet, limit: 300, domain: claims}
  - {path: perspectrum, limit: 300, domain: claims}
validation:
  # The real posts have too few questions to score.
  - &held {path: stance-mix/real-posts-validation.parquet, name: real-posts-ar, where: {language: ar}, without: {label: querying}}
  - {<<: *held, name: real-posts-es, where: {language: es}}
  - {<<: *held, name: real-posts-hi, where: {language: hi}}
  - {<<: *held, name: real-posts-ru, where: {language: ru}}
  - {path: rumoureval2019, scheme: 4-way, cap: {discussing: 400}, limit: 500}
  - {path: ans, scheme: 2-way, limit: 200}
  - {path: stance-mix/written-held-out.parquet, without: {language: en}}
