"""The passes. Each leaves a routine that makes the same choices and ends in the same ways."""
