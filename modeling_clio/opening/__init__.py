"""Opening a model: its folder, its weights and its back end."""
