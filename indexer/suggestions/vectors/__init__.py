"""The texts of places as term counts, tf-idf, LSI and LDA vectors."""
