"""One module a page. Each reads top to bottom like the screen that it draws."""
