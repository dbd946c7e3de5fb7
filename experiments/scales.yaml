# What every row of Table 1 shares at each scale, on top of its recipe. A row sets only what makes it that row.
paper:
  model_name_or_path: google-bert/bert-base-cased
  num_train_epochs: 100
  per_device_train_batch_size: 16
  learning_rate: 2.0e-5
  head_learning_rate: 2.0e-3
  warmup_steps: 0.1
  metric_for_best_model: eae_f1

# The paper's encoder, windows and learning rates. Dev chose the rest, among the trials of docs/paper.md.
paper-cpu:
  model_name_or_path: google-bert/bert-base-cased
  model_revision: cd5ef92a9fb2f889e972770a36d4ed042daf221e
  attention_dropout: 0.0
  num_train_epochs: 40
  per_device_train_batch_size: 4
  mask_probability: 0.1
  swap_probability: 0.3
  empty_sentence_share: 0.2
  eval_strategy: steps
  eval_steps: 0.0625
  save_strategy: steps
  save_steps: 0.0625

# Another of those trials: half the epochs, on whole texts.
paper-cpu-short:
  model_name_or_path: google-bert/bert-base-cased
  model_revision: cd5ef92a9fb2f889e972770a36d4ed042daf221e
  attention_dropout: 0.0
  num_train_epochs: 20
  per_device_train_batch_size: 8
  mask_probability: 0.1
  swap_probability: 0.3
  eval_strategy: steps
  eval_steps: 0.125
  save_strategy: steps
  save_steps: 0.125
  wikievents:
    # Those whose `relative_coverage` is under 0.5. They hold 23% of the text and 10% of the arguments.
    leave_out: [
      27_VOA_EN_NW_2015.04.06.2708308, 28_VOA_EN_NW_2013.08.29.1739884, 36_VOA_EN_NW_2013.04.25.1648496,
      37_VOA_EN_NW_2013.05.16.1662343, 46_VOA_EN_NW_2013.04.22.1646780, 48_VOA_EN_NW_2013.04.15.1641943,
      49_VOA_EN_NW_2015.04.15.2720171, 55_VOA_EN_NW_2014.06.30.1947653, 56_VOA_EN_NW_2015.05.28.2794068,
      backpack_ied_18, backpack_ied_19, scenario_en_29, scenario_en_37, scenario_en_6, scenario_en_70,
      scenario_en_kairos_55, scenario_en_kairos_67, suicide_ied_105, suicide_ied_12, suicide_ied_120,
      wiki_drone_strikes_2_news_10, wiki_drone_strikes_2_news_12, wiki_drone_strikes_2_news_3,
      wiki_drone_strikes_2_news_4, wiki_ied_bombings_1_news_8, wiki_ied_bombings_1_news_9,
      wiki_ied_bombings_5_news_10, wiki_ied_bombings_5_news_9, wiki_mass_car_bombings_1_news_9
    ]

cpu:
  model_name_or_path: deepset/roberta-base-squad2
  model_revision: adc3b06f79f797d1c575d5479d6f5efe54a9e3b4
  # Two layers learn. The rows share the vectors of the eight below.
  encoder_layers: 10
  frozen_layers: 8
  attention_dropout: 0.0
  window_size: 128
  window_overlap: 16
  cut_at_sentences: true
  empty_window_share: 0.1
  num_train_epochs: 12
  per_device_train_batch_size: 8
  learning_rate: 3.0e-4
  head_learning_rate: 2.0e-3
  warmup_steps: 0.1
  # The last weights are scored, so dev chooses only the thresholds. Six evaluations show whether a row has converged.
  load_best_model_at_end: false
  eval_strategy: steps
  eval_steps: 0.1666
  save_strategy: steps
  save_steps: 0.1666
  # What differs on one corpus.
  rams:
    # The tagger marks the trigger as a second segment, which RoBERTa does not have.
    model_name_or_path: google-bert/bert-base-cased
    model_revision: main
    # A document fits one window, and so its arguments stay with their trigger.
    window_size: 320
    num_train_epochs: 6
