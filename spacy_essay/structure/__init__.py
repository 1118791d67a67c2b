"""Paragraph roles, paragraph scores and the score of the whole essay's organisation."""
