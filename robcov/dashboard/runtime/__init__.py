"""The server, each visitor's state, and the work that visitors share."""
