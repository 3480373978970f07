"""Following a repository as it changes, for `watch` and the dashboard."""
