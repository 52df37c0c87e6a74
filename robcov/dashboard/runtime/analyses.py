"""A visitor's analyses. All share one cache, and queue for whatever large thing is not in it."""

from functools import partial

from robcov.dashboard.runtime import session
from robcov.dashboard.runtime.queues import Queue, turns_to_estimate
from robcov.networks.analysis import Analysis
from robcov.networks.cache import StageCache
from robcov.settings import File, Settings
from robcov.studies.demos import DEMOS

CACHE = StageCache()
READING, ESTIMATING = Queue(2), Queue()

_SMALL_FILES = 10**6  # bytes


def reading(settings: Settings) -> Analysis:
    """For the stages up to the table of genes. They queue, unless the study is surely small."""
    study, files = settings.source.study, session.files()
    n_bytes = sum(len(files.get(file, b"")) for file in settings.files)
    is_small = (isinstance(study, File) or study in DEMOS) and n_bytes < _SMALL_FILES
    return Analysis(settings, files, CACHE.behind(partial(READING.taking, 0 if is_small else 1)))


def estimating(settings: Settings) -> Analysis:
    """Reads the study. The later stages queue if there are many genes."""
    gate = partial(ESTIMATING.taking, turns(reading(settings)))
    return Analysis(settings, session.files(), CACHE.behind(gate))


def shown() -> Analysis | None:
    """The last analysis that succeeded."""
    return estimating(last) if (last := session.last_good()) else None


def turns(analysis: Analysis) -> int:
    return turns_to_estimate(*analysis.table.expression.shape)
