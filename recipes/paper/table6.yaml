# The 5-way runs are those of Table 5.
extends: paper/table5

grid:
  title: "Table 6: BERTweet-large's F1 by class, 5-way and 3-way"
  columns:
    - {name: Supporting, score: supporting.f1}
    - {name: Refuting, score: refuting.f1}
    - {name: Discussing, score: discussing.f1}
    - {name: Querying, score: querying.f1}
    - {name: Irrelevant, score: irrelevant.f1}
    - {name: Other, score: other.f1}
    - {name: Macro-F1}
  rows:
    - name: 5-way, cross-entropy
      set: {model.labels: 5-way, training.loss: cross_entropy}
      paper: [60.6±1.0, 58.7±2.3, 64.9±1.3, 42.5±3.7, 74.1±0.9, null, 60.2±1.1]
    - name: 5-way, weighted
      set: {model.labels: 5-way, training.loss: weighted_cross_entropy}
      paper: [58.8±1.6, 60.9±1.1, 64.7±1.0, 43.6±2.7, 73.2±1.5, null, 60.2±0.5]
    - name: 5-way, focal
      set: {model.labels: 5-way, training.loss: class_balanced_focal}
      paper: [60.5±1.0, 61.1±1.0, 63.2±0.8, 45.8±2.9, 74.1±0.9, null, 61.0±0.8]
    - name: 3-way, cross-entropy
      set: {model.labels: 3-way, training.loss: cross_entropy}
      paper: [67.5±1.3, 53.3±1.6, null, null, null, 76.1±0.5, 65.6±0.7]
    - name: 3-way, weighted
      set: {model.labels: 3-way, training.loss: weighted_cross_entropy}
      paper: [68.3±1.3, 53.9±1.5, null, null, null, 76.8±0.6, 66.4±0.9]
    - name: 3-way, focal
      set: {model.labels: 3-way, training.loss: class_balanced_focal}
      paper: [67.4±1.0, 56.2±0.8, null, null, null, 77.0±0.2, 66.8±0.4]
