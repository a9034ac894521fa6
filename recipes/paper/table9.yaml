extends: paper/table5
model: {labels: 3-way}
train:
  - {path: stanceosaurus, config: english, without: {text: [""]}}
  - {path: rumoureval2019}
validation:
  - {path: stanceosaurus, config: english, without: {text: [""]}}
  - {path: rumoureval2019}
test:
  - {path: stanceosaurus, config: english, without: {text: [""]}}
  - {path: rumoureval2019}

grid:
  title: "Table 9: in-domain, combined and EasyAdapt, 3-way"
  columns:
    - {name: Stanceosaurus precision, source: stanceosaurus-english, score: macro_precision}
    - {name: Stanceosaurus recall, source: stanceosaurus-english, score: macro_recall}
    - {name: Stanceosaurus macro-F1, source: stanceosaurus-english, score: macro_f1}
    - {name: RumourEval precision, source: rumoureval2019, score: macro_precision}
    - {name: RumourEval recall, source: rumoureval2019, score: macro_recall}
    - {name: RumourEval macro-F1, source: rumoureval2019, score: macro_f1}
  rows:
    - name: Stanceosaurus
      set:
        train: [{path: stanceosaurus, config: english, without: {text: [""]}}]
        validation: [{path: stanceosaurus, config: english, without: {text: [""]}}]
      paper: [66.9, 67.1, 66.8, 44.8, 43.8, 41.2]
    - name: RumourEval
      set: {train: [{path: rumoureval2019}], validation: [{path: rumoureval2019}]}
      paper: [39.8, 43.6, 40.6, 79.6, 59.7, 65.7]
    - name: Combined
      set: {training.upsample: {rumoureval2019: 2}}
      paper: [66.6, 66.0, 66.2, 61.1, 63.4, 60.6]
    - name: EasyAdapt
      set: {training.upsample: {rumoureval2019: 2}, model.head: easyadapt}
      paper: [68.3, 67.0, 67.4, 74.4, 62.6, 65.8]
