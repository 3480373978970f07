"""Decision files. Only `places` and `limits` are cheap: the rest load Markdown and YAML parsers."""
