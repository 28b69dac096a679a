"""Text to words: the fold, the stop words, and the bulk paths that sentiment and topics read."""
