# The bundled `veracity` model: a small encoder whose top two layers are tuned by LoRA, with ranked evidence, metadata
# and label embeddings, beside a linear model over words. It takes about two hours on two cores.
# Build the data first: stanceosaurus dataset multifc SOURCE --output data/multifc
task: veracity
output_dir: runs/multifc-minilm
data_dir: data
save: adapter
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  evidence: ranked
  head: label_embedding
  metadata: [speaker, categories, tags, entities]
  matching_size: 256
  lexical_share: 0.6
  mention_contexts: true
  dropout: 0.3
  max_claim_tokens: 96
  max_passage_tokens: 64
  # Users often have little evidence and no metadata, so training often goes without.
  passage_dropout: 0.2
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
lora: {r: 16, lora_alpha: 32, target_modules: 'backbone\.encoder\.layer\.[45]\..*(query|key|value|dense)'}
options:
  holdout: 0.08
  small_site_rows: 1000
  lexical_penalty: 1.5
  labels_from_names: true
  encoder_dropout: false
  prior_shifts: [0.4]
training:
  loss: cross_entropy
  learning_rate: 1.0e-3
  warmup_steps: 0.06
  weight_decay: 0.1
  num_train_epochs: 3
  per_device_train_batch_size: 16
  gradient_accumulation_steps: 2
  per_device_eval_batch_size: 32
  int8_frozen_layers: true
  compiled_layers: true
  metric_for_best_model: pooled_micro_f1
  seed: 1
train:
  - {path: multifc}
# MultiFC's test labels are withheld, so dev is only reported on, and choices are made on the held-out slice of train.
test:
  - {path: multifc, split: validation, name: dev}
