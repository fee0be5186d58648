# `corpusmill init --profile gpu` lays these values over params.yaml. See docs/training.md.

llm:
  backend: vllm
  model: Qwen/Qwen2.5-7B-Instruct

train:
  defaults:
    model_name_or_path: Qwen/Qwen2.5-7B-Instruct
    finetuning_type: full
    cutoff_len: 2048
    register_markers: true
    learning_rate: 2.0e-5
    per_device_train_batch_size: 2
    gradient_accumulation_steps: 8
    disable_gradient_checkpointing: false
    template: qwen
    lr_scheduler_type: cosine
    warmup_ratio: 0.03
    num_train_epochs: 2
    bf16: true
    flash_attn: fa2
    logging_steps: 5
    save_steps: 500
    preprocessing_num_workers: 8
  runs:
    full: # about 125 GB of GPU memory before activations; docs/training.md shows how to shard it, or to use LoRA
      - {stage: pt}
      - {stage: sft}

evaluate:
  max_rows: 2000
  max_tokens: 2048
  sampled_questions: 24
  answer_tokens: 512
  worst_rows: 20
