"""Build the encoder from pretrained models and PERSUADE. Needs the `adapt` extra (PyTorch)."""
