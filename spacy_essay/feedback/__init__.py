"""Advice for the pupil and warnings for the teacher."""
