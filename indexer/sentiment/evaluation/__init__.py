"""The paper's experiments, on any labelled file."""
