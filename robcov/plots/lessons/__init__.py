"""One figure for each lesson, in type and lines that carry across a lecture room."""
