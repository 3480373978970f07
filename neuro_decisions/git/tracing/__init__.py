"""Following lines back through history."""
