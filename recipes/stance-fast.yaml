# The bundled small English stance model. docs/scores.md has the commands that build its data.
# It has most of the mix of recipes/stance.yaml, without Perspectrum, and real pairs that `stance-large` labelled.
output_dir: runs/stance-fast
save: adapter
model:
  encoder: cross-encoder/nli-deberta-v3-xsmall
  post_first: true
  predict_leaning: true
  max_tokens: 128
  languages: [en]
lora:
  r: 64
  lora_alpha: 64
  target_modules: 'backbone\.encoder\.layer\.([2-9]|1[01])\..*(_proj|dense)'
training:
  loss: class_balanced_focal
  beta: 0.999
  gamma: 1.0
  learning_rate: 7.0e-4
  warmup_steps: 0.04
  weight_decay: 0.01
  num_train_epochs: 2
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  bf16: true
  keep_best: false
  save_steps: 100
  seed: 1
options:
  {distil: true, calibrate: true, tune_biases: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
train:
  - {path: stance-mix/real-pairs-taught.parquet, domain: claims}
  - &real {path: stance-mix/real-posts-train.parquet, where: {language: en}, domain: claims}
  - *real
  - &emergent {path: emergent, domain: claims}
  - *emergent
  - {path: stance-mix/rumoureval-refined.parquet, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, limit: 1800, domain: rumoureval}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 4000, domain: claims}
  - {path: stance-mix/multifc.parquet, limit: 1000, domain: claims}
  - {path: stance-mix/mined.parquet, where: {language: en}, limit: 300, domain: claims}
  - {path: stance-mix/news-threads.parquet, where: {language: en}, domain: claims}
  - {path: stance-mix/reactions.parquet, where: {language: en}, domain: claims}
  - {path: stance-mix/unrelated.parquet, where: {language: en}, limit: 400, domain: claims}
  - {path: stance-mix/quoting.parquet, where: {language: en}, limit: 400, domain: claims}
  - {path: stance-mix/buried.parquet, where: {language: en}, limit: 250, domain: claims}
validation:
  # The real posts have too few questions to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real-posts, where: {language: en}, without: {label: querying}}
  - {path: rumoureval2019, scheme: 4-way, cap: {discussing: 700}}
  - {path: emergent, scheme: 3-way-explicit}
  - {path: stance-mix/written-held-out.parquet, where: {language: en}}
