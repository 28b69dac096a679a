from .intake.catalog import Catalog as Catalog
from .reading import Source as Source
from .reading import read_catalog as read_catalog
