"""report.html and the methods paragraph."""
