"""Places’ own web pages: fetching them, keeping them in a WARC file, and learning from them."""
