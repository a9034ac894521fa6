# Training and every choice use English alone.
extends: paper/table5
test:
  - {path: stanceosaurus, config: hindi, without: {text: [""]}, name: hindi}
  - {path: stanceosaurus, config: arabic, without: {text: [""]}, name: arabic}

grid:
  title: "Table 7: from English to Hindi and Arabic, 5-way"
  columns:
    - {name: Hindi precision, source: hindi, score: macro_precision}
    - {name: Hindi recall, source: hindi, score: macro_recall}
    - {name: Hindi macro-F1, source: hindi, score: macro_f1}
    - {name: Arabic precision, source: arabic, score: macro_precision}
    - {name: Arabic recall, source: arabic, score: macro_recall}
    - {name: Arabic macro-F1, source: arabic, score: macro_f1}
  rows:
    - name: mBERT, cross-entropy
      set: {model.encoder: google-bert/bert-base-multilingual-cased, training.loss: cross_entropy}
      paper: [52.1±2.9, 39.4±2.0, 40.8±2.5, 44.8±4.0, 40.1±2.5, 40.0±2.0]
    - name: mBERT, weighted
      set: {model.encoder: google-bert/bert-base-multilingual-cased, training.loss: weighted_cross_entropy}
      paper: [55.0±4.2, 42.4±1.4, 44.3±1.8, 44.1±3.3, 40.7±1.6, 39.7±1.7]
    - name: mBERT, focal
      set: {model.encoder: google-bert/bert-base-multilingual-cased, training.loss: class_balanced_focal}
      paper: [53.0±3.4, 44.1±1.7, 45.3±1.5, 46.1±2.6, 44.7±1.1, 43.1±0.2]
    - name: XLM-R base, cross-entropy
      set: {model.encoder: FacebookAI/xlm-roberta-base, training.loss: cross_entropy}
      paper: [53.2±0.1, 42.6±2.1, 44.3±1.9, 47.6±1.8, 41.9±2.1, 42.6±2.2]
    - name: XLM-R base, weighted
      set: {model.encoder: FacebookAI/xlm-roberta-base, training.loss: weighted_cross_entropy}
      paper: [50.3±3.2, 44.4±1.9, 44.6±1.5, 46.1±2.0, 47.9±2.5, 46.1±2.1]
    - name: XLM-R base, focal
      set: {model.encoder: FacebookAI/xlm-roberta-base, training.loss: class_balanced_focal}
      paper: [52.8±2.1, 46.5±0.7, 47.4±0.9, 45.8±1.7, 50.0±2.2, 46.4±1.6]
    - name: XLM-R large, cross-entropy
      set: {model.encoder: FacebookAI/xlm-roberta-large, training.loss: cross_entropy}
      paper: [55.7±3.5, 49.0±1.8, 49.9±1.6, 51.4±2.7, 49.2±3.4, 47.7±2.3]
    - name: XLM-R large, weighted
      set: {model.encoder: FacebookAI/xlm-roberta-large, training.loss: weighted_cross_entropy}
      paper: [57.5±1.3, 51.1±0.9, 52.5±1.0, 49.6±1.3, 49.7±1.7, 48.2±1.4]
    - name: XLM-R large, focal
      set: {model.encoder: FacebookAI/xlm-roberta-large, training.loss: class_balanced_focal}
      paper: [57.4±2.1, 51.5±1.3, 53.1±1.6, 51.9±2.0, 52.2±2.6, 50.4±0.5]
