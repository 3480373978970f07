"""With `--gate`: stopping an edit that undoes a decision, and checking a turn at its end."""
