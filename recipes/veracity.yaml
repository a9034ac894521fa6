# `veracity@1`: ranked evidence, metadata and label embeddings over a frozen encoder,
# beside a linear model over words. multifc/minilm.yaml makes the newest edition, and takes longer.
# Build the data first: stanceosaurus dataset multifc SOURCE --output data/multifc
task: veracity
output_dir: runs/veracity
data_dir: data
save: adapter
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  evidence: ranked
  head: label_embedding
  metadata: [speaker, categories, tags, entities]
  matching_size: 256
  lexical_share: 0.75
  dropout: 0.4
  max_claim_tokens: 96
  max_passage_tokens: 64
  # Users often have little evidence and no metadata, so training often goes without.
  passage_dropout: 0.15
  evidence_dropout: 0.05
  metadata_dropout: 0.3
  languages: [en]
  default_site: snes
  site_names: {
    abbc: abc, afck: africacheck, bove: boomlive, chct: checkyourfact, clck: climatefeedback, faan: factscan,
    faly: factly, fani: factcheckni, farg: factcheck, goop: gossipcop, hoer: hoax-slayer, huca: huffingtonpost,
    mpws: mprnews, obry: observatory, para: pandora, peck: pesacheck, pomt: politifact, pose: politifact-promises,
    ranz: radionz, snes: snopes, thal: thejournal, thet: theferret, tron: truthorfiction, vees: verafiles,
    vogo: voiceofsandiego, wast: washingtonpost}
options:
  # The settings were chosen on held-out parts of train, so the final run can use all of it.
  holdout: 0
  small_site_rows: 1000
  lexical_penalty: 1.5
  labels_from_names: true
  embedding_cache: runs/embeddings
  prior_shifts: [0.4]
training:
  loss: cross_entropy
  learning_rate: 1.0e-3
  weight_decay: 0.3
  num_train_epochs: 5
  per_device_train_batch_size: 64
  per_device_eval_batch_size: 32
  keep_best: false
  seed: 1
train:
  - {path: multifc}
# MultiFC's test labels are withheld, so dev is only reported on.
test:
  - {path: multifc, split: validation, name: dev}
