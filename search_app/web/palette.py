"""From one colour, accents that can be read in the light and the dark theme.

A colour is three bytes: red, green and blue.
"""

WHITE, BLACK = b"\xff\xff\xff", b"\0\0\0"
LEAST_CONTRAST = 4.5  # WCAG 2, level AA, for text

# The --sunken and --raised of base.css: in each theme, the ground that gives the least contrast.
_LIGHT_GROUND, _DARK_GROUND = bytes.fromhex("f3f5f4"), bytes.fromhex("222a30")


def accent_rules(colour: bytes) -> str:
    light_tint, dark_tint = _mix(WHITE, colour, 0.1), _mix(_DARK_GROUND, colour, 0.15)
    light = _readable(colour, towards=BLACK, on=(_LIGHT_GROUND, light_tint))
    dark = _readable(colour, towards=WHITE, on=(_DARK_GROUND, dark_tint))
    pairs = {"accent": (light, dark), "on-accent": (WHITE, BLACK), "tint": (light_tint, dark_tint)}
    lines = (f"--{name}: light-dark(#{a.hex()}, #{b.hex()});" for name, (a, b) in pairs.items())
    return f":root {{ {' '.join(lines)} }}\n"


def contrast(first: bytes, second: bytes) -> float:
    darker, lighter = sorted([_luminance(first), _luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: bytes, *, towards: bytes, on: tuple[bytes, ...]) -> bytes:
    """The colour, changed no more than it takes."""
    shades = (_mix(colour, towards, percent / 100) for percent in range(101))
    return next(
        shade for shade in shades if all(contrast(shade, each) >= LEAST_CONTRAST for each in on)
    )


def _mix(base: bytes, added: bytes, share: float) -> bytes:
    return bytes(round(a + (b - a) * share) for a, b in zip(base, added, strict=True))


def _luminance(colour: bytes) -> float:
    """WCAG's relative luminance."""
    red, green, blue = (
        share / 12.92 if share <= 0.04045 else float(((share + 0.055) / 1.055) ** 2.4)
        for share in (channel / 255 for channel in colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
