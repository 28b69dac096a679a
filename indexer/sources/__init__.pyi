from .intake.catalog import Catalog as Catalog
from .reading import read_catalog as read_catalog
from .source_reader import Source as Source
