"""Who makes a run's free choices."""
