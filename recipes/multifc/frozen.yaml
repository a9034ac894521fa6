# crawled_ranked with metadata over a frozen encoder. The first run caches the sentence vectors, and the rest take
# minutes on one core. benchmarks/veracity_runs.py lists the overrides for each ablation.
task: veracity
output_dir: runs/multifc-frozen
data_dir: data
save: model
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  evidence: ranked
  head: label_embedding
  metadata: [speaker, categories, tags, entities]
  matching_size: 128
options:
  holdout: 0.08
  small_site_rows: 1000
  embedding_cache: runs/embeddings
training:
  loss: cross_entropy
  learning_rate: 1.0e-3
  lr_scheduler_type: constant
  num_train_epochs: 30
  per_device_train_batch_size: 64
  per_device_eval_batch_size: 128
  early_stopping_patience: 3
  metric_for_best_model: pooled_micro_f1
  seed: 1
train:
  - {path: multifc}
test:
  - {path: multifc, split: validation, name: dev}
