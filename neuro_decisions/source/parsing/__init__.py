"""Running the parser: on as little text as will do, and where it can do no harm."""
