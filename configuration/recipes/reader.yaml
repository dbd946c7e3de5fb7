# Adds the reader, which fills each record's cells from the whole document, to the model of the `described` recipe.
dataset: real_text

model_name_or_path: runs/described
freeze_encoder: true
reader_encoder: deepset/roberta-base-squad2
reader_revision: adc3b06f79f797d1c575d5479d6f5efe54a9e3b4
reader_frozen_layers: 6
reader_rank: 32
reader_alpha: 32

num_train_epochs: 2.6
per_device_train_batch_size: 4
gradient_accumulation_steps: 2
learning_rate: 4.0e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.03
max_grad_norm: 5.0

save_strategy: steps
save_steps: 200
logging_steps: 25
