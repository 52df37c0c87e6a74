"""The evidence for any method's network, as results, tables and sentences. Slow at first, then cached."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
