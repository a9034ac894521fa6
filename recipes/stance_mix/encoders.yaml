# Which encoder, and which order of claim and post, learns most from the English real posts alone. Scored on dev sets.
# Build the mix first: python recipes/stance_mix/build.py data
output_dir: runs/encoders
save: nothing
model: {encoder: cross-encoder/nli-deberta-v3-base, max_tokens: 128}
lora: {r: 32, lora_alpha: 32, target_modules: 'backbone\.encoder\.layer\.([4-9]|1[01])\..*(_proj|dense)'}
options: {encoder_dropout: false}
training:
  loss: class_balanced_focal
  beta: 0.99
  gamma: 1.0
  learning_rate: 5.0e-4
  warmup_steps: 0.06
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  num_train_epochs: 2
  bf16: true
  keep_best: false
train:
  - {path: stance-mix/real-posts-train.parquet, where: {language: en}}
test:
  # Its six questions are too few to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real, where: {language: en}, without: {label: querying}}
  - {path: emergent, split: validation, scheme: 3-way-explicit}

grid:
  title: Encoders and the order of the pair, on dev
  seeds: [1]
  columns:
    - {name: Macro-F1, source: real}
    - {name: Supporting F1, source: real, score: supporting.f1}
    - {name: Refuting F1, source: real, score: refuting.f1}
    - {name: Emergent, source: emergent}
  rows:
    - {name: "nli-deberta-v3-base, claim first"}
    - {name: "nli-deberta-v3-base, post first", set: {model.post_first: true}}
    - name: FEVER-tuned base, post first
      set: {model.post_first: true, model.encoder: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli}
    - name: FEVER-tuned large, post first
      set:
        model.post_first: true
        model.encoder: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli
        lora.target_modules: 'backbone\.encoder\.layer\.(1[6-9]|2[0-3])\..*(_proj|dense)'
        training.int8_frozen_layers: true
