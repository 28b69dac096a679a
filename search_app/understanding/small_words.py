"""The words around what someone is looking for. They count in a name, but find nothing."""

import re

_WORDS = """
    a an and at be by for from in is near of on or the to with
    any anything anywhere are can do find get go i looking me my need please show some something
    somewhere that there want we what where
    best decent good great nice top place places spot spots open now today tonight
    am das der die im und zum zur
    au da de del des di dos du e el et il la le les los o y
"""
SMALL_WORDS = frozenset(_WORDS.split())
NEAR_ME = re.compile(r"\b(near ?by|(near|around|close to) (me|here|us)|nearest|closest)\b", re.I)
