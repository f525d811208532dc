"""The network behind the `generate` selector. `python -m models.train.generator --help` says how to train it."""
