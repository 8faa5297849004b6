"""Moves, dealing patterns, sorts and search: pure, and over sequences of anything."""
