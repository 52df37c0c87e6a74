"""The papers' models and distributions, error measures, and the experiments of Tables 1 and 2."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
