"""From typed words to a Question."""
