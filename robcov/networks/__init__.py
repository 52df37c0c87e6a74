"""Settings and a study in, networks, counts and evidence out."""
