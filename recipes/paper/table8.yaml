extends: paper/table5
model: {labels: 4-way}
train:
  - {path: rumoureval2019}
validation:
  - {path: rumoureval2019}
test:
  - {path: rumoureval2019}

grid:
  title: "Table 8: RumourEval 2019, 4-way"
  rows:
    - name: BERT-large, cross-entropy
      set: {model.encoder: google-bert/bert-large-uncased, training.loss: cross_entropy}
      paper: [66.8±3.5, 51.8±2.3, 56.0±1.8]
    - name: BERT-large, weighted
      set: {model.encoder: google-bert/bert-large-uncased, training.loss: weighted_cross_entropy}
      paper: [61.8±4.5, 56.7±3.8, 56.7±3.9]
    - name: BERT-large, focal
      set: {model.encoder: google-bert/bert-large-uncased, training.loss: class_balanced_focal}
      paper: [62.5±6.0, 54.6±1.9, 57.5±2.8]
    - name: BERTweet-large, cross-entropy
      set: {model.encoder: vinai/bertweet-large, training.loss: cross_entropy}
      paper: [68.6±5.0, 62.4±1.3, 64.0±1.5]
    - name: BERTweet-large, weighted
      set: {model.encoder: vinai/bertweet-large, training.loss: weighted_cross_entropy}
      paper: [68.4±4.3, 62.1±2.5, 63.0±2.9]
    - name: BERTweet-large, focal
      set: {model.encoder: vinai/bertweet-large, training.loss: class_balanced_focal}
      paper: [74.4±3.9, 61.8±1.8, 65.7±1.4]
