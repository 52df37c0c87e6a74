"""Every method by name, and where in `robcov.estimators` it is declared. Listing them imports no numerics."""

DECLARATIONS = {
    "sample": "pilots.base:SAMPLE",
    "huber": "pilots.huber:HUBER",
    "median-of-means": "pilots.median_of_means:MEDIAN_OF_MEANS",
    "kendall": "pilots.rank:KENDALL",
    "spearman": "pilots.rank:SPEARMAN",
    "trimmed": "pilots.trimmed.pilot:TRIMMED",
    "weighted": "pilots.weighted:WEIGHTED",
    "stable": "stable.fit:STABLE",
}
METHODS = tuple(DECLARATIONS)
PILOTS = tuple(name for name, place in DECLARATIONS.items() if place.startswith("pilots."))
