"""Sentence labels: the tagger's model, and how its output becomes labels."""
