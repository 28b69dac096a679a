"""Looking after a data set: its status, its health, rollback and export."""
