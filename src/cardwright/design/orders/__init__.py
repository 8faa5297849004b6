"""Questions that one run cannot answer: which stack, and how many repeats."""
