"""Thin clients for GitHub, GitLab and Gitea. They know nothing of decisions."""
