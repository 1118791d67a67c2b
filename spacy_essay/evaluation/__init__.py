"""Figures that compare predictions with gold annotations."""
