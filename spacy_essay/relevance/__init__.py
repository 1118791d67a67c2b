"""Is an essay on its prompt? Judged alone, then again beside the others on that prompt."""
