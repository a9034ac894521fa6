# What each part of the bundled models' mix adds, and how small encoders compare, on real dev sets.
# Emergent is left out of training, so its column shows how a mix carries over to another corpus.
# Build the mix first: python recipes/stance_mix/build.py data
output_dir: runs/sources
save: nothing
model: {encoder: cross-encoder/nli-MiniLM2-L6-H768, max_tokens: 96}
lora: {r: 32, lora_alpha: 32, target_modules: 'backbone\.encoder\.layer\.[345]\..*(query|key|value|_proj|dense)'}
options: {encoder_dropout: false}
training:
  loss: class_balanced_focal
  beta: 0.999
  gamma: 1.0
  learning_rate: 1.0e-3
  warmup_steps: 0.06
  per_device_train_batch_size: 16
  train_sampling_strategy: group_by_length
  num_train_epochs: 1
  bf16: true
  keep_best: false
train:
  - &rumoureval {path: stance-mix/rumoureval-refined.parquet, name: rumoureval, limit: 1200, domain: rumoureval}
  - &written {path: stance-mix/written.parquet, where: {language: en}, limit: 1000, domain: claims}
  - &threads {path: stance-mix/news-threads.parquet, where: {language: en}, limit: 400, domain: claims}
  - &multifc {path: stance-mix/multifc.parquet, limit: 500, domain: claims}
  - &mined {path: stance-mix/mined.parquet, where: {language: en}, limit: 200, domain: claims}
  - &perspectrum {path: perspectrum, limit: 400, domain: claims}
test:
  - {path: rumoureval2019, split: validation, scheme: 4-way}
  - {path: emergent, split: validation, scheme: 3-way-explicit}

grid:
  title: Sources and encoders, macro-F1 on dev
  seeds: [1]
  columns:
    - {name: RumourEval, source: rumoureval2019}
    - {name: Emergent, source: emergent}
  rows:
    - {name: The whole mix}
    - {name: Without model-written posts, set: {train: [*rumoureval, *multifc, *mined, *perspectrum]}}
    - {name: Without Perspectrum, set: {train: [*rumoureval, *written, *threads, *multifc, *mined]}}
    - {name: Without MultiFC, set: {train: [*rumoureval, *written, *threads, *mined, *perspectrum]}}
    - {name: Without mined pairs, set: {train: [*rumoureval, *written, *threads, *multifc, *perspectrum]}}
    - {name: Without RumourEval, set: {train: [*written, *threads, *multifc, *mined, *perspectrum]}}
    - {name: RumourEval alone, set: {train: [*rumoureval]}}
    - {name: The whole mix on nli-deberta-v3-small, set: {model.encoder: cross-encoder/nli-deberta-v3-small}}
    - name: The whole mix on all-MiniLM-L6-v2, which has no NLI head
      set: {model.encoder: sentence-transformers/all-MiniLM-L6-v2, model.pooling: mean}
