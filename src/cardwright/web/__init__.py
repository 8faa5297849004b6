"""The local page: requests in, results out, and no card logic."""

PORT = 8352  # a browser keeps drafts by address, so the port should not wander
