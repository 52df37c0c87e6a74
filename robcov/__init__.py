"""Robust covariance and precision matrices, and the gene networks that they give.

Names load on first use, because the numeric stack takes seconds to import. `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
