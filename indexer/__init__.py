"""Everything that happens before a request, and the formats it stores."""

import lazy_loader

# What __init__.pyi lists is imported on first use, so that a search loads none of the writers.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
