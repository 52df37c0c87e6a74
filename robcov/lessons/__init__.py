"""One module a lesson: its numbers, its figure and its words, declared as a `Lesson`."""
