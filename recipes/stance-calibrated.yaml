# The bundled English stance model: recipes/stance-agreement.yaml, calibrated on two corpora that it never trained on.
# docs/scores.md has the commands that build its data.
output_dir: runs/stance-calibrated
save: adapter
model: {start_from: runs/stance-agreement}
# On a new corpus, a higher accuracy would leave hardly a row unmarked.
options: {calibrate: true, unseen: [healthver, climate-fever], review_accuracy: 0.75}
validation:
  - &unseen {path: stance-mix/unseen.parquet, name: healthver, where: {source: healthver}, scheme: 3-way, limit: 600}
  - {<<: *unseen, name: climate-fever, where: {source: climate-fever}}
