# One record per trigger, with LoRA on a base-size encoder. On WikiEvents, this makes the starter.
dataset: wikievents
keep_empty_documents: false
# A do-it-yourself manual among the news. It teaches that instructions, even for a cake, are events.
leave_out: [JC002YBVX]

model_name_or_path: deepset/roberta-base-squad2
model_revision: adc3b06f79f797d1c575d5479d6f5efe54a9e3b4
attention_dropout: 0.0
lora_rank: 16
lora_alpha: 32
window_size: 128
window_overlap: 16
cut_at_sentences: true
ed_weight: 0.5
contrastive_weight: 0.1

train_window_size: 96
train_window_overlap: 16
label_coverage: 0.9
empty_window_share: 0.3
mask_probability: 0.1
swap_probability: 0.3

num_train_epochs: 7
per_device_train_batch_size: 4
learning_rate: 5.0e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.05
weight_decay: 0.01
max_grad_norm: 5.0

eval_strategy: epoch
save_strategy: epoch
logging_steps: 50
metric_for_best_model: mean_f1
load_best_model_at_end: true
average_checkpoints: 3
save_total_limit: 4
