# What a small encoder learns from the English real posts alone, and with a teacher's pairs. Scored on dev sets.
# docs/scores.md has the commands that build the data.
output_dir: runs/students
save: nothing
model: {encoder: cross-encoder/nli-deberta-v3-xsmall, post_first: true, max_tokens: 128}
lora: {r: 32, lora_alpha: 32, target_modules: 'backbone\.encoder\.layer\.([4-9]|1[01])\..*(_proj|dense)'}
options: {encoder_dropout: false}
training:
  loss: class_balanced_focal
  beta: 0.99
  gamma: 1.0
  learning_rate: 1.0e-3
  warmup_steps: 0.06
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  num_train_epochs: 2
  keep_best: false
train:
  - &real {path: stance-mix/real-posts-train.parquet, where: {language: en}, domain: claims}
test:
  # Its six questions are too few to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real, where: {language: en}, without: {label: querying}}
  - {path: emergent, split: validation, scheme: 3-way-explicit}

grid:
  title: A small encoder with and without a teacher, on dev
  seeds: [1]
  columns:
    - {name: Macro-F1, source: real}
    - {name: Supporting F1, source: real, score: supporting.f1}
    - {name: Refuting F1, source: real, score: refuting.f1}
    - {name: Emergent, source: emergent}
  rows:
    - {name: xsmall}
    - name: xsmall, distilled
      set:
        options.distil: true
        train: [*real, {path: stance-mix/real-pairs-taught.parquet, domain: claims}]
