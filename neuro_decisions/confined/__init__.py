"""Calling a function in a child process, so that a crash or a hang in it costs only that call."""
