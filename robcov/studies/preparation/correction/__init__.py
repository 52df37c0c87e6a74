"""What the correction needs of a study: its bad samples, its silent genes, and genes to show its factors."""
