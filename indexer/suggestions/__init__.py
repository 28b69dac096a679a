"""What suggestions know of places before a request: text models and general appeal."""
