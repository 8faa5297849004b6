"""Best play: the crib with the greatest chance or mean, where decisions follow one another."""
