# Kept for scripts that name it: the second pass of `stance@1`.
output_dir: runs/stance-second-pass
save: adapter
model: {start_from: runs/stance}
training:
  loss: class_balanced_focal
  beta: 0.9995
  gamma: 1.0
  learning_rate: 3.0e-4
  warmup_steps: 0.06
  weight_decay: 0.01
  num_train_epochs: 1
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  bf16: true
  keep_best: false
  save_strategy: steps
  save_steps: 200
  seed: 2
options: {calibrate: true, tune_biases: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
train:
  - {path: stance-mix/rumoureval-refined.parquet, cap: {discussing: 1500}, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, limit: 1000, domain: rumoureval}
  - {path: stance-mix/reactions.parquet, where: {language: en}, domain: claims}
  - {path: stance-mix/news-threads.parquet, where: {language: en}, domain: claims}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 2000, domain: claims}
  - {path: stance-mix/multifc.parquet, limit: 1000, domain: claims}
  - {path: stance-mix/mined.parquet, where: {language: en}, limit: 600, domain: claims}
  - {path: perspectrum, limit: 200, domain: claims}
  - {path: emergent, domain: claims}
validation:
  - {path: rumoureval2019, scheme: 4-way}
  - {path: emergent, scheme: 3-way-explicit}
  - {path: stance-mix/multifc-held-out.parquet}
  - {path: stance-mix/written-held-out.parquet, where: {language: en}}
