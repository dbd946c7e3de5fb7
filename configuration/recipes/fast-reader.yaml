# As `reader`, with an encoder of half the depth that also learns the starter's answers, on the model of the `fast-described` recipe.
dataset: real_text

model_name_or_path: runs/fast-described
freeze_encoder: true
reader_encoder: deepset/tinyroberta-squad2
reader_revision: 12b287c9df677e28b07f0a023850dba68c997dbf
reader_frozen_layers: 2
reader_rank: 32
reader_alpha: 32
teacher: starter
teacher_backend: auto

num_train_epochs: 1.4
per_device_train_batch_size: 4
gradient_accumulation_steps: 2
learning_rate: 4.0e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.03
max_grad_norm: 5.0

save_strategy: steps
save_steps: 200
logging_steps: 25
