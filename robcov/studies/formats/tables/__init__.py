"""Users' own tables and sample sheets."""
