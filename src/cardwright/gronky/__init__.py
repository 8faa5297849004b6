"""Gronky cards: a hand to display, sort and search."""
