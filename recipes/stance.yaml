# Makes stance@2, which stance-sides.yaml goes on from. docs/scores.md has the commands that build its data.
output_dir: runs/stance
save: adapter
model:
  encoder: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
  post_first: true
  predict_leaning: true
  max_tokens: 128
  languages: [en]
lora:
  r: 32
  lora_alpha: 32
  # The upper eight layers, so that gradients need not reach the lower four.
  target_modules: 'backbone\.encoder\.layer\.([4-9]|1[01])\..*(_proj|dense)'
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
  save_steps: 100
  seed: 1
options: {calibrate: true, tune_biases: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
# Classes are balanced within a domain. The small sources share one, so that a rare class of theirs gains no weight.
# That rules out `upsample`, so a source that is seen three times is listed three times.
train:
  - &real {path: stance-mix/real-posts-train.parquet, where: {language: en}, domain: claims}
  - *real
  - *real
  - &emergent {path: emergent, domain: claims}
  - *emergent
  - *emergent
  - {path: stance-mix/rumoureval-refined.parquet, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, domain: rumoureval}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 5500, domain: claims}
  - {path: stance-mix/multifc.parquet, limit: 2200, domain: claims}
  - {path: stance-mix/mined.parquet, where: {language: en}, limit: 700, domain: claims}
  - {path: stance-mix/news-threads.parquet, where: {language: en}, domain: claims}
  - {path: stance-mix/reactions.parquet, where: {language: en}, limit: 1500, domain: claims}
  - {path: stance-mix/unrelated.parquet, where: {language: en}, limit: 700, domain: claims}
  - {path: stance-mix/quoting.parquet, where: {language: en}, domain: claims}
  - {path: stance-mix/buried.parquet, where: {language: en}, limit: 500, domain: claims}
  - {path: perspectrum, limit: 600, domain: claims}
validation:
  # The real posts have too few questions to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real-posts, where: {language: en}, without: {label: querying}}
  - {path: rumoureval2019, scheme: 4-way, cap: {discussing: 700}}
  - {path: emergent, scheme: 3-way-explicit}
  - {path: stance-mix/written-held-out.parquet, where: {language: en}}
