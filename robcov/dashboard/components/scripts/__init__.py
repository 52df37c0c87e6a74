"""What the components run in the browser."""
