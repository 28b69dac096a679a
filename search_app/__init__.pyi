from .api import Worthwalk as Worthwalk
