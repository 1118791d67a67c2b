"""Analyse a pile of essays without keeping their Docs: on several cores, and so that a killed run can go on."""

from .run import analyze_essays

__all__ = ["analyze_essays"]
