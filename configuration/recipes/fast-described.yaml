# As `described`, on the model of the `fast` recipe, and from the starter's head. Together they are the fast model.
corpora: starter
# The model's own schema gains descriptions, and its thresholds and scores come from this dataset's dev.
dataset: wikievents
schema: wikievents-described

model_name_or_path: runs/fast
freeze_encoder: true
label_encoder: sentence-transformers/all-MiniLM-L6-v2
label_revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
described_layers: 3
teacher: starter

vector_cache: runs/vectors
schema_dropout: 0.15

num_train_epochs: 2
per_device_train_batch_size: 12
head_learning_rate: 1.0e-3
head_dropout: 0.2
warmup_steps: 0.03
weight_decay: 0.05
max_grad_norm: 5.0

save_strategy: epoch
logging_steps: 200
save_total_limit: 2
