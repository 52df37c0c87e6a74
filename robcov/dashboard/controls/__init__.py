"""Widgets that change the settings."""
