"""From a file in any format to records, and back."""
