# Kept for scripts that name it: the third pass of `stance@1`.
output_dir: runs/stance-third-pass
save: adapter
model: {start_from: runs/stance-second-pass}
training:
  loss: class_balanced_focal
  beta: 0.9995
  gamma: 1.0
  learning_rate: 1.5e-4
  warmup_steps: 0.06
  weight_decay: 0.01
  num_train_epochs: 1
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  bf16: true
  keep_best: false
  save_strategy: steps
  save_steps: 200
  seed: 3
options: {calibrate: true, tune_biases: true, row_temperature: true, review_accuracy: 0.9, encoder_dropout: false}
train:
  - {path: stance-mix/unrelated.parquet, where: {language: en}, limit: 550, domain: claims}
  - {path: stance-mix/rumoureval-refined.parquet, limit: 700, domain: rumoureval}
  - {path: stance-mix/reactions.parquet, where: {language: en}, limit: 450, domain: claims}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 700, domain: claims}
  - {path: stance-mix/multifc.parquet, limit: 250, domain: claims}
  - {path: emergent, limit: 550, domain: claims}
validation:
  - {path: rumoureval2019, scheme: 4-way}
  - {path: emergent, scheme: 3-way-explicit}
  - {path: stance-mix/multifc-held-out.parquet}
  - {path: stance-mix/written-held-out.parquet, where: {language: en}}
