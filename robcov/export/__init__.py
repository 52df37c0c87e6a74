"""Results in, files out; and saved analyses back in."""

from robcov.export.bundle import Bundle, export
from robcov.export.reopening import open_analysis

__all__ = ["Bundle", "export", "open_analysis"]
