"""The writers: build, update, delete, reindex, rollback, export, and their checks."""
