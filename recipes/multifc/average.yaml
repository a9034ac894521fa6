# A model that needs no download: averaged word embeddings, ranked evidence, metadata and label embeddings,
# beside a linear model over words.
# Build the data first: stanceosaurus dataset multifc SOURCE --output data/multifc
task: veracity
output_dir: runs/multifc-average
data_dir: data
save: model
model:
  encoder: average
  word_size: 96
  evidence: ranked
  head: label_embedding
  metadata: [speaker, categories, tags, entities]
  matching_size: 256
  lexical_share: 0.7
  max_claim_tokens: 96
  max_passage_tokens: 72
  # Users often have little evidence and no metadata, so training often goes without.
  passage_dropout: 0.15
  evidence_dropout: 0.05
  metadata_dropout: 0.3
  default_site: snes
  site_names: {
    abbc: abc, afck: africacheck, bove: boomlive, chct: checkyourfact, clck: climatefeedback, faan: factscan,
    faly: factly, fani: factcheckni, farg: factcheck, goop: gossipcop, hoer: hoax-slayer, huca: huffingtonpost,
    mpws: mprnews, obry: observatory, para: pandora, peck: pesacheck, pomt: politifact, pose: politifact-promises,
    ranz: radionz, snes: snopes, thal: thejournal, thet: theferret, tron: truthorfiction, vees: verafiles,
    vogo: voiceofsandiego, wast: washingtonpost}
options:
  holdout: 0.08
  small_site_rows: 1000
  lexical_penalty: 2.0
  prior_shifts: [0.0, 0.25, 0.5, 0.75]
training:
  loss: cross_entropy
  learning_rate: 3.0e-3
  warmup_steps: 0.06
  weight_decay: 0.01
  num_train_epochs: 5
  per_device_train_batch_size: 64
  gradient_accumulation_steps: 1
  per_device_eval_batch_size: 32
  early_stopping_patience: 3
  seed: 1
train:
  - {path: multifc}
# MultiFC's test labels are withheld, so dev is only reported on, and choices are made on the held-out slice of train.
test:
  - {path: multifc, split: validation, name: dev}
