# The bundled English stance model. docs/stance-models.md has the commands that build its data.
output_dir: runs/stance
save: adapter
model:
  encoder: cross-encoder/nli-deberta-v3-base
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
  learning_rate: 5.0e-4
  warmup_steps: 0.06
  weight_decay: 0.01
  num_train_epochs: 1
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  bf16: true
  keep_best: false
  save_strategy: steps
  save_steps: 200
  seed: 1
options: {calibrate: true, tune_biases: true, review_accuracy: 0.9, encoder_dropout: false}
# Classes are balanced within a domain. The small sources share one, so that a stray class of theirs gains no weight.
train:
  - {path: stance-mix/rumoureval-refined.parquet, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, domain: rumoureval}
  - {path: stance-mix/written.parquet, where: {language: en}, domain: claims}
  - {path: stance-mix/multifc.parquet, domain: claims}
  - {path: stance-mix/mined.parquet, where: {language: en}, domain: claims}
  - {path: perspectrum, limit: 1500, domain: claims}
  - {path: emergent, domain: claims}
validation:
  - {path: rumoureval2019, scheme: 4-way}
  - {path: emergent, scheme: 3-way-explicit}
  - {path: stance-mix/multifc-held-out.parquet}
  - {path: stance-mix/written-held-out.parquet, where: {language: en}}
