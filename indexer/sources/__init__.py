"""Reads places and reviews from whatever files people have, and writes them out again."""

import lazy_loader

# On first use, so that importing one light module of this package loads no other.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
