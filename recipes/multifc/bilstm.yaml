# The MultiFC paper's best model, crawled_ranked with metadata: a BiLSTM over words learnt from scratch.
# benchmarks/veracity_runs.py lists the overrides that give the paper's other rows.
task: veracity
output_dir: runs/multifc-bilstm
data_dir: data
save: model
model:
  encoder: bilstm
  word_size: 128
  lstm_size: 128
  lstm_layers: 2
  use_host: false
  evidence: ranked
  head: label_embedding
  metadata: [speaker, categories, tags, entities]
options:
  holdout: 0.08
  small_site_rows: 1000
training:
  loss: cross_entropy
  optim: rmsprop
  learning_rate: 1.0e-3
  lr_scheduler_type: constant
  num_train_epochs: 30
  bf16: true
  per_device_train_batch_size: 32
  per_device_eval_batch_size: 32
  early_stopping_patience: 3
  metric_for_best_model: pooled_micro_f1
  seed: 1
train:
  - {path: multifc}
test:
  - {path: multifc, split: validation, name: dev}
