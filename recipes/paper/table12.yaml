# An unseen source is left out of the training and dev sets. The rows for seen sources share one set of runs.
extends: paper/table5
test:
  - &english {path: stanceosaurus, config: english, without: {text: [""]}, name: all}
  - {<<: *english, name: aap, where: {source: AAP Fact Check}}
  - {<<: *english, name: afp-can, where: {source: AFP Fact Check Canada}}
  - {<<: *english, name: afp-nz, where: {source: AFP Fact Check New Zealand}}
  - {<<: *english, name: blackdotresearch, where: {source: Blackdotresearch}}
  - {<<: *english, name: factly, where: {source: Factly}}
  - {<<: *english, name: fullfact, where: {source: FullFact}}
  - {<<: *english, name: politifact, where: {source: Politifact}}
  - {<<: *english, name: poynter, where: {source: Poynter}}
  - {<<: *english, name: snopes, where: {source: Snopes}}

grid:
  title: "Table 12: unseen fact-checking sources, 5-way"
  columns:
    - {name: Macro-F1}
  rows:
    - name: AAP Fact Check, unseen
      set:
        train.0.without.source: AAP Fact Check
        validation.0.without.source: AAP Fact Check
      source: aap
      paper: [58.7]
    - {name: "AAP Fact Check, seen", source: aap, paper: [59.2]}
    - name: AFP Fact Check Canada, unseen
      set:
        train.0.without.source: AFP Fact Check Canada
        validation.0.without.source: AFP Fact Check Canada
      source: afp-can
      paper: [57.6]
    - {name: "AFP Fact Check Canada, seen", source: afp-can, paper: [59.6]}
    - name: AFP Fact Check New Zealand, unseen
      set:
        train.0.without.source: AFP Fact Check New Zealand
        validation.0.without.source: AFP Fact Check New Zealand
      source: afp-nz
      paper: [54.5]
    - {name: "AFP Fact Check New Zealand, seen", source: afp-nz, paper: [55.7]}
    - name: Blackdotresearch, unseen
      set:
        train.0.without.source: Blackdotresearch
        validation.0.without.source: Blackdotresearch
      source: blackdotresearch
      paper: [57.3]
    - {name: "Blackdotresearch, seen", source: blackdotresearch, paper: [59.3]}
    - name: Factly, unseen
      set:
        train.0.without.source: Factly
        validation.0.without.source: Factly
      source: factly
      paper: [59.4]
    - {name: "Factly, seen", source: factly, paper: [61.4]}
    - name: FullFact, unseen
      set:
        train.0.without.source: FullFact
        validation.0.without.source: FullFact
      source: fullfact
      paper: [60.0]
    - {name: "FullFact, seen", source: fullfact, paper: [61.8]}
    - name: Politifact, unseen
      set:
        train.0.without.source: Politifact
        validation.0.without.source: Politifact
      source: politifact
      paper: [50.6]
    - {name: "Politifact, seen", source: politifact, paper: [60.0]}
    - name: Poynter, unseen
      set:
        train.0.without.source: Poynter
        validation.0.without.source: Poynter
      source: poynter
      paper: [52.4]
    - {name: "Poynter, seen", source: poynter, paper: [55.3]}
    - name: Snopes, unseen
      set:
        train.0.without.source: Snopes
        validation.0.without.source: Snopes
      source: snopes
      paper: [57.7]
    - {name: "Snopes, seen", source: snopes, paper: [58.0]}
    - {name: "All, seen", source: all, paper: [61.0]}
