"""The service that holds what many repositories publish. It needs the `hub` extra."""
