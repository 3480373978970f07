"""Publishing to a hub, pulling from it and asking it. None of this needs the `hub` extra."""
