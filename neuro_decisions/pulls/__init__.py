"""What the `pr` commands do."""
