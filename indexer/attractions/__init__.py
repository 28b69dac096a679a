"""What suggestions know of places before a request: texts, text models and general appeal."""
