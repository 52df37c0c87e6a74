"""The papers' models and distributions, and error measures."""
