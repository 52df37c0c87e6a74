"""One frozen object that describes a whole analysis. Every interface fills it, and it imports no numerics."""

from robcov.registry import METHODS, PILOTS
from robcov.settings.analysis import RULES, Pilot, Settings, Tuning
from robcov.settings.base import File, Files
from robcov.settings.cohorts import Cohort, Cohorts
from robcov.settings.evidence import Evidence
from robcov.settings.study import Genes, GeneSet, Preparation, Source

__all__ = [
    "METHODS",
    "PILOTS",
    "RULES",
    "Cohort",
    "Cohorts",
    "Evidence",
    "File",
    "Files",
    "GeneSet",
    "Genes",
    "Pilot",
    "Preparation",
    "Settings",
    "Source",
    "Tuning",
]
