# Kept for scripts that name it: the second pass of `stance-multilingual@1`.
output_dir: runs/stance-multilingual-second-pass
save: adapter
model: {start_from: runs/stance-multilingual}
training:
  loss: class_balanced_focal
  beta: 0.9995
  gamma: 1.0
  learning_rate: 4.0e-4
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
  - {path: stance-mix/rumoureval-refined.parquet, cap: {discussing: 1400}, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, limit: 800, domain: rumoureval}
  - {path: stance-mix/reactions.parquet, limit: 2600, domain: claims}
  - {path: stance-mix/news-threads.parquet, domain: claims}
  - {path: stance-mix/written.parquet, without: {language: en}, limit: 2400, domain: claims}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 1100, domain: claims}
  - {path: stance-mix/multifc.parquet, limit: 900, domain: claims}
  - {path: stance-mix/mined.parquet, limit: 600, domain: claims}
  - {path: ans, limit: 400, domain: claims}
validation:
  - {path: rumoureval2019, scheme: 4-way}
  - {path: ans, scheme: 2-way, limit: 300}
  - {path: stance-mix/written-held-out.parquet, without: {language: en}}
