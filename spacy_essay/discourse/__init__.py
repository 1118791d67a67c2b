"""Sentence labels: the tagger's default model, Zhou et al.'s method, and how their output becomes labels."""
