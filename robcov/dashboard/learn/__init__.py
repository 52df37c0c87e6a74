"""The Learn section: a page for each lesson."""
