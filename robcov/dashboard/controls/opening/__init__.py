"""The ways to open a study, and what is kept of the visitor's choices when she does."""
