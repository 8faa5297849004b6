"""The core language, which stands between the checked tree and every engine."""
