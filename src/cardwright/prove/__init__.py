"""All runs of a routine at once. docs/architecture.md explains the method."""
