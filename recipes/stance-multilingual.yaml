# The bundled multilingual stance model. docs/stance-models.md has the commands that build its data.
output_dir: runs/stance-multilingual
save: adapter
model:
  encoder: MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7
  predict_leaning: true
  max_tokens: 192
lora: {r: 32, lora_alpha: 32, lora_dropout: 0.0}
training:
  loss: class_balanced_focal
  beta: 0.999
  gamma: 1.0
  learning_rate: 5.0e-4
  warmup_steps: 0.06
  weight_decay: 0.01
  num_train_epochs: 2
  per_device_train_batch_size: 48
  train_sampling_strategy: group_by_length
  bf16: true
  seed: 1
options: {calibrate: true, review_accuracy: 0.9}
train:
  - {path: stance-mix/rumoureval-refined.parquet, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, domain: rumoureval}
  - {path: stance-mix/written.parquet, domain: claims}
  - {path: stance-mix/multifc.parquet, domain: claims}
  - {path: stance-mix/mined.parquet, domain: claims}
  - {path: perspectrum, limit: 1500, domain: claims}
  - {path: emergent, domain: claims}
  - {path: ans, limit: 1500, domain: claims}
validation:
  - {path: rumoureval2019, scheme: 4-way}
  - {path: emergent, scheme: 3-way-explicit}
  - {path: ans, scheme: 2-way}
  - {path: stance-mix/written-held-out.parquet, without: {language: en}}
