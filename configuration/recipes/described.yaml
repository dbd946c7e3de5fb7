# Adds the head that reads any schema to the model of the `default` recipe. Together they are the starter.
corpora: starter
# The model's own schema gains descriptions, and its thresholds and scores come from this dataset's dev.
dataset: wikievents
schema: wikievents-described

model_name_or_path: runs/default
freeze_encoder: true
label_encoder: sentence-transformers/all-MiniLM-L6-v2
label_revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
# On dev, the upper four layers add nothing for new types, and cost half as much again.
described_layers: 8
restores_case: true

vector_cache: runs/vectors
schema_dropout: 0.15

num_train_epochs: 3
per_device_train_batch_size: 12
head_learning_rate: 1.5e-3
warmup_steps: 0.03
weight_decay: 0.05
max_grad_norm: 5.0

save_strategy: epoch
logging_steps: 200
save_total_limit: 2
