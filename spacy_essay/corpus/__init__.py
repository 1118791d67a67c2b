"""The record that serves as both result and corpus, and converters into it."""
