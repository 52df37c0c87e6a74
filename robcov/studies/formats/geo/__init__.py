"""GEO's own formats: series matrices and SOFT."""
