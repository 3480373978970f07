"""Keep the reasons in your commits true, and hand them to people and coding agents."""

__version__ = "0.1.0"
