"""Other markup than Markdown, put into Markdown so that one reader serves them all."""
