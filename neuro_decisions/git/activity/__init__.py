"""What has been going on in a worktree. Neither its index nor the object store is written to."""
