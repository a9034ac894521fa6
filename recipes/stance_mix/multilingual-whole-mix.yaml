# recipes/stance-multilingual.yaml with as much of each English source as recipes/stance.yaml has.
# The other languages have about the same rows as there.
output_dir: runs/multilingual-whole-mix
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
  compiled_layers: true
  keep_best: false
  save_steps: 100
  seed: 1
options: {calibrate: true, tune_biases: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
train:
  - &real {path: stance-mix/real-posts-train.parquet, domain: claims}
  - *real
  - *real
  - &emergent {path: emergent, domain: claims}
  - *emergent
  - *emergent
  - {path: ans, limit: 2000, domain: claims}
  - {path: stance-mix/rumoureval-refined.parquet, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, domain: rumoureval}
  - {path: stance-mix/written.parquet, without: {language: en}, domain: claims}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 5500, domain: claims}
  - {path: stance-mix/multifc.parquet, limit: 2200, domain: claims}
  - {path: stance-mix/mined.parquet, without: {language: en}, limit: 120, domain: claims}
  - {path: stance-mix/mined.parquet, where: {language: en}, limit: 700, domain: claims}
  - {path: stance-mix/news-threads.parquet, domain: claims}
  - {path: stance-mix/reactions.parquet, without: {language: en}, limit: 1350, domain: claims}
  - {path: stance-mix/reactions.parquet, where: {language: en}, limit: 1500, domain: claims}
  - {path: stance-mix/unrelated.parquet, limit: 1400, domain: claims}
  - {path: stance-mix/quoting.parquet, without: {language: en}, limit: 400, domain: claims}
  - {path: stance-mix/quoting.parquet, where: {language: en}, domain: claims}
  - {path: stance-mix/buried.parquet, without: {language: en}, limit: 110, domain: claims}
  - {path: stance-mix/buried.parquet, where: {language: en}, limit: 500, domain: claims}
  - {path: perspectrum, limit: 600, domain: claims}
validation:
  # The real posts have too few questions to score.
  - &held {path: stance-mix/real-posts-validation.parquet, name: real-posts-ar, where: {language: ar}, without: {label: querying}}
  - {<<: *held, name: real-posts-es, where: {language: es}}
  - {<<: *held, name: real-posts-hi, where: {language: hi}}
  - {<<: *held, name: real-posts-ru, where: {language: ru}}
  - {path: rumoureval2019, scheme: 4-way, cap: {discussing: 400}, limit: 500}
  - {path: ans, scheme: 2-way, limit: 200}
  - {path: stance-mix/written-held-out.parquet, without: {language: en}}
