# Unseen claims, with the paper's settings. The other grids in this folder take theirs from here.
# The paper does not say whether its English BERT is cased.
output_dir: runs/paper
save: nothing
model: {encoder: vinai/bertweet-large, labels: 5-way, max_tokens: 256}
training:
  loss: class_balanced_focal
  beta: 0.999  # This and gamma hold until the search reaches them.
  gamma: 1.0
  per_device_train_batch_size: 8
  num_train_epochs: 10
train:
  - {path: stanceosaurus, config: english, without: {text: [""]}}
validation:
  - {path: stanceosaurus, config: english, without: {text: [""]}}
test:
  - {path: stanceosaurus, config: english, without: {text: [""]}}

grid:
  title: "Table 5: unseen claims, 5-way"
  seeds: [1, 2, 3, 4, 5]
  # One setting at a time, on the first seed: a focal-loss row takes 16 runs in all, where every combination takes 500.
  # The rates are the paper's. For beta and gamma it gives only the ranges, which these values span.
  search:
    - values: {training.learning_rate: [1.0e-5, 3.0e-5, 5.0e-5, 7.0e-5, 9.0e-5]}
    - values: {training.beta: [0.1, 0.9, 0.99, 0.999, 0.9999]}
      when: {training.loss: class_balanced_focal}
    - values: {training.gamma: [0.1, 0.5, 1.0, 1.1]}
      when: {training.loss: class_balanced_focal}
  columns:
    - {name: Precision, score: macro_precision}
    - {name: Recall, score: macro_recall}
    - {name: Macro-F1}
  rows:
    - name: BERT-base, cross-entropy
      set: {model.encoder: google-bert/bert-base-uncased, training.loss: cross_entropy}
      paper: [51.1±1.1, 50.5±2.0, 50.4±1.6]
    - name: BERT-base, weighted
      set: {model.encoder: google-bert/bert-base-uncased, training.loss: weighted_cross_entropy}
      paper: [50.5±1.9, 52.7±1.1, 51.3±1.3]
    - name: BERT-base, focal
      set: {model.encoder: google-bert/bert-base-uncased, training.loss: class_balanced_focal}
      paper: [50.6±1.3, 55.7±2.1, 52.5±1.0]
    - name: BERT-large, cross-entropy
      set: {model.encoder: google-bert/bert-large-uncased, training.loss: cross_entropy}
      paper: [54.3±0.8, 53.0±0.6, 53.6±0.6]
    - name: BERT-large, weighted
      set: {model.encoder: google-bert/bert-large-uncased, training.loss: weighted_cross_entropy}
      paper: [53.8±1.3, 53.8±1.2, 53.6±1.0]
    - name: BERT-large, focal
      set: {model.encoder: google-bert/bert-large-uncased, training.loss: class_balanced_focal}
      paper: [53.9±1.2, 53.7±1.1, 53.6±0.5]
    - name: BERTweet-base, cross-entropy
      set: {model.encoder: vinai/bertweet-base, training.loss: cross_entropy}
      paper: [53.1±1.2, 52.2±1.6, 52.3±1.0]
    - name: BERTweet-base, weighted
      set: {model.encoder: vinai/bertweet-base, training.loss: weighted_cross_entropy}
      paper: [51.8±1.0, 55.2±1.4, 53.1±0.7]
    - name: BERTweet-base, focal
      set: {model.encoder: vinai/bertweet-base, training.loss: class_balanced_focal}
      paper: [51.3±0.6, 56.8±0.6, 53.5±0.3]
    - name: BERTweet-large, cross-entropy
      set: {model.encoder: vinai/bertweet-large, training.loss: cross_entropy}
      paper: [60.6±2.0, 60.2±1.0, 60.2±1.1]
    - name: BERTweet-large, weighted
      set: {model.encoder: vinai/bertweet-large, training.loss: weighted_cross_entropy}
      paper: [60.8±1.6, 60.2±1.0, 60.2±0.5]
    - name: BERTweet-large, focal
      set: {model.encoder: vinai/bertweet-large, training.loss: class_balanced_focal}
      paper: [59.8±1.3, 62.8±1.5, 61.0±0.8]
