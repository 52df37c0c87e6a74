"""The recommended network. docs/stable.md explains its steps."""
