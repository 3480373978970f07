"""Reading from git: locating a repository, its history and its objects."""
