"""Making a whole new generation, from files or from the live one."""
