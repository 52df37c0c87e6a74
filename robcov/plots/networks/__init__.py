"""Pictures of networks: where genes lie, what a view shows, and the range that a slider sweeps."""
