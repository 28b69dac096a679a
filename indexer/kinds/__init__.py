"""The one vocabulary of kinds: a category's tags, groups, everyday words and appeal."""
