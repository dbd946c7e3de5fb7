"""What travels with a checkpoint. Flat siblings that import only each other, torch, numpy and transformers."""
