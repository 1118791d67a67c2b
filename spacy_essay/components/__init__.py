"""The spaCy pipes. Each declares itself, calls its method, sets annotations, saves and scores."""
