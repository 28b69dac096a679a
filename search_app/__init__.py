"""Everything that happens during a request. Scripts start with `Worthwalk`."""

import lazy_loader

# What __init__.pyi lists is imported on first use, so that `worthwalk --help` stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
