# The paper's model and settings for RAMS (its section 3.1). Meant for a GPU.
dataset: rams
given: positions

model_name_or_path: google-bert/bert-base-cased
mode: per_type
role_encoding: joint
span_scheme: runs
norm_weighting: true
type_vectors: false
trigger_weighting: true
head_dropout: 0.3
loss_weighting: dynamic
contrastive_weight: 0.5
contrastive_temperature: 0.07
# The paper's threshold. `--calibrate_thresholds false` keeps it.
argument_threshold: 0.6

# The paper gives neither d′ nor a way to read long documents.
head_size: 128
window_size: 0
window_overlap: 64

num_train_epochs: 100
per_device_train_batch_size: 16
learning_rate: 2.0e-5
head_learning_rate: 2.0e-3
warmup_steps: 0.1

eval_strategy: epoch
save_strategy: epoch
logging_steps: 20
metric_for_best_model: eae_f1
load_best_model_at_end: true
save_total_limit: 2
