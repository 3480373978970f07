"""Help with the trailers of a commit message."""
