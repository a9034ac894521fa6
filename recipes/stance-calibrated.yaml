# The bundled English stance model: recipes/stance-agreement.yaml, calibrated on two corpora that it never trained on.
# docs/scores.md has the commands that build its data.
output_dir: runs/stance-calibrated
save: adapter
model: {start_from: runs/stance-agreement}
# On a new corpus, a higher accuracy would leave hardly a row unmarked.
options: {calibrate: true, row_temperature: true, unseen: [healthver, climate-fever], review_accuracy: 0.75}
validation:
  - &held {path: stance-mix/people-validation.parquet, name: srq, where: {source: srq}, scheme: 3-way}
  - {<<: *held, name: disbelief, where: {source: disbelief}}
  - {path: stance-mix/sides-validation.parquet, where: {language: en}, scheme: 3-way, limit: 400}
  # The real posts have too few questions to score.
  - {path: stance-mix/real-posts-validation.parquet, name: real-posts, where: {language: en}, without: {label: querying}}
  - {path: rumoureval2019, scheme: 4-way}
  - {path: emergent, scheme: 3-way-explicit}
  - &unseen {path: stance-mix/unseen.parquet, name: healthver, where: {source: healthver}, scheme: 3-way, limit: 400}
  - {<<: *unseen, name: climate-fever, where: {source: climate-fever}}
