from . import evidence as evidence
