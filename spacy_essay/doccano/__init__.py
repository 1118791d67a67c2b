"""The round trip through doccano: tasks out, annotations back, agreement and adjudication."""
