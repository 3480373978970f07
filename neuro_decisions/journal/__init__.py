"""An agent's working memory, which stays in its clone."""
