# The bundled multilingual stance model: what recipes/average.py makes of recipes/stance-multilingual-whole.yaml,
# calibrated anew. Its `validation` sources are the gate's. docs/scores.md has the commands that build its data.
output_dir: runs/stance-multilingual-calibrated
save: adapter
model: {start_from: runs/stance-multilingual-averaged}
# People agree with the rubric on no more than four posts in five, so their labels cannot vouch for a higher accuracy.
options: {calibrate: true, row_temperature: true, unseen: [c-stance, reddit-agreement], review_accuracy: 0.8}
validation:
  - &held {path: stance-mix/sides-validation.parquet, name: sides-zh, where: {language: zh}, scheme: 3-way, limit: 250}
  - {<<: *held, name: sides-ar, where: {language: ar}}
  - {<<: *held, name: sides-es, where: {language: es}}
  - {<<: *held, name: sides-hi, where: {language: hi}}
  - {<<: *held, name: sides-ru, where: {language: ru}}
  - {<<: *held, name: sides-de-fr-pt, where: {language: [de, fr, pt]}}
  # The real posts have too few questions to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real-posts, without: {language: en, label: querying}, limit: 300}
  - {path: rumoureval2019, scheme: 4-way, cap: {discussing: 400}, limit: 500}
  - {path: ans, scheme: 2-way, limit: 200}
  - &replies {path: stance-mix/people-validation.parquet, name: disbelief, where: {source: disbelief}, scheme: 3-way, limit: 300}
  - {<<: *replies, name: c-stance, where: {source: c-stance}}
  - {<<: *replies, name: reddit-agreement, path: stance-mix/people-train.parquet, where: {source: reddit-agreement}}
