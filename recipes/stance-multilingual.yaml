# The bundled multilingual stance model. docs/stance-models.md has the commands that build its data.
# It is sized for a processor: a sample of each source, and LoRA on the upper six layers only.
# Emergent is left out, so that its score shows how the mix carries over to another corpus.
output_dir: runs/stance-multilingual
save: adapter
model:
  encoder: MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7
  predict_leaning: true
  max_tokens: 128
lora:
  r: 32
  lora_alpha: 32
  target_modules: 'backbone\.encoder\.layer\.([6-9]|1[01])\..*(_proj|dense)'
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
train:
  - {path: stance-mix/rumoureval-refined.parquet, limit: 2800, domain: rumoureval}
  - {path: stance-mix/rumoureval-restated.parquet, limit: 1800, domain: rumoureval}
  - {path: stance-mix/written.parquet, without: {language: en}, domain: claims}
  - {path: stance-mix/written.parquet, where: {language: en}, limit: 1500, domain: claims}
  - {path: stance-mix/multifc.parquet, limit: 1400, domain: claims}
  - {path: stance-mix/mined.parquet, limit: 700, domain: claims}
  - {path: ans, limit: 1000, domain: claims}
validation:
  - {path: rumoureval2019, scheme: 4-way}
  - {path: ans, scheme: 2-way, limit: 300}
  - {path: stance-mix/written-held-out.parquet, without: {language: en}}
