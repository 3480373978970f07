"""Decision files. Only `locations` and `limits` are cheap: the rest load Markdown and YAML."""
