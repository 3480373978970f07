"""What a reader can ask of the hub."""
