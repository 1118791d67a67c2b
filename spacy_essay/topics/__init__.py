"""Topic words: the words that say what an essay is about."""
