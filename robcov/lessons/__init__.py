"""The numbers behind each lesson: plain functions of its controls and a seed, which call the library."""
