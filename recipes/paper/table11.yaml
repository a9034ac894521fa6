extends: paper/table5
training: {loss: cross_entropy}
test:
  - {path: stanceosaurus, config: english, without: {text: [""]}, name: roots, where: {is_reply: false}}
  - {path: stanceosaurus, config: english, without: {text: [""]}, name: replies, where: {is_reply: true}}
  - {path: stanceosaurus, config: english, without: {text: [""]}, name: all}

grid:
  title: "Table 11: what is trained on, with and without context, 5-way macro-F1"
  note: The paper's 65.6 equals its 3-way figure in Table 6; its Table 5 has 60.2 for these settings.
  columns:
    - {name: Roots, source: roots}
    - {name: Replies, source: replies}
    - {name: All, source: all}
  rows:
    - name: Roots
      set: {train.0.where: {is_reply: false}}
      paper: [61.7±1.3, 35.4±1.5, 53.6±0.9]
    - name: Replies without context
      set: {train.0.where: {is_reply: true}, model.use_context: false}
      paper: [43.9±4.7, 33.2±1.3, 40.5±3.3]
    - name: Replies with context
      set: {train.0.where: {is_reply: true}}
      paper: [38.6±1.5, 41.6±2.5, 41.0±2.2]
    - name: All without context
      set: {model.use_context: false}
      paper: [61.4±0.8, 36.9±0.9, 53.8±0.7]
    - name: All with context
      paper: [61.5±1.5, 49.5±2.0, 65.6±0.7]
