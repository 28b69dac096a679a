"""KRIMP and SLIM: the itemsets that compress a database best. Knows nothing of text."""
