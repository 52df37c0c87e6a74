from .bundle import Bundle as Bundle
from .bundle import export as export
from .reopening import open_analysis as open_analysis
