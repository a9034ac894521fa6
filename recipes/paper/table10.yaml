# The paper splits the English claims anew and does not publish how. Here every international claim is for training.
# The regional claims of the usual training split are the test set, since they cover all nine sources, and the other
# regional claims are the dev set.
# `region` is model-labelled. To replace it, build the corpus with `stanceosaurus dataset ... --regions FILE`.
extends: paper/table5
train:
  - path: stanceosaurus
    config: english
    split: train+validation+test
    where: {region: international}
    without: {text: [""]}
validation:
  - path: stanceosaurus
    config: english
    split: validation+test
    where: {region: regional}
    without: {text: [""]}
test:
  - &regional
    path: stanceosaurus
    config: english
    name: all
    split: train
    where: {region: regional}
    without: {text: [""]}
  - {<<: *regional, name: aap, where: {region: regional, source: AAP Fact Check}}
  - {<<: *regional, name: afp-can, where: {region: regional, source: AFP Fact Check Canada}}
  - {<<: *regional, name: afp-nz, where: {region: regional, source: AFP Fact Check New Zealand}}
  - {<<: *regional, name: blackdotresearch, where: {region: regional, source: Blackdotresearch}}
  - {<<: *regional, name: factly, where: {region: regional, source: Factly}}
  - {<<: *regional, name: fullfact, where: {region: regional, source: FullFact}}
  - {<<: *regional, name: poynter, where: {region: regional, source: Poynter}}
  - {<<: *regional, name: politifact, where: {region: regional, source: Politifact}}
  - {<<: *regional, name: snopes, where: {region: regional, source: Snopes}}

grid:
  title: "Table 10: from international claims to regional ones, 5-way"
  note: Which claims are regional is model-labelled and the split is not the paper's, so the test rows differ.
  rows:
    - {name: AAP Fact Check, source: aap, paper: [50.1, 39.4, 40.6]}
    - {name: AFP Fact Check Canada, source: afp-can, paper: [71.5, 54.7, 58.7]}
    - {name: AFP Fact Check New Zealand, source: afp-nz, paper: [64.2, 63.7, 63.5]}
    - {name: Blackdotresearch, source: blackdotresearch, paper: [65.7, 62.0, 60.4]}
    - {name: Factly, source: factly, paper: [59.4, 68.2, 62.5]}
    - {name: FullFact, source: fullfact, paper: [57.0, 55.4, 55.8]}
    - {name: Poynter, source: poynter, paper: [73.2, 61.3, 63.0]}
    - {name: Politifact, source: politifact, paper: [57.7, 53.7, 51.8]}
    - {name: Snopes, source: snopes, paper: [61.4, 52.0, 54.4]}
    - {name: All, source: all, paper: [62.9, 54.3, 57.1]}
