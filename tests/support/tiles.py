"""Vector tiles read back by GDAL, which shares no code with our writer."""

import math

import pyogrio
import shapely

HALF_WORLD_M = 20037508.342789244


def mercator_m(position):
    y = math.asinh(math.tan(math.radians(position.lat))) / math.pi
    return shapely.Point(position.lon / 180 * HALF_WORLD_M, y * HALF_WORLD_M)


def tile_at(position, zoom):
    point = mercator_m(position)
    x, y = (int((metres / HALF_WORLD_M + 1) / 2 * 2**zoom) for metres in (point.x, -point.y))
    return zoom, x, y


def read_tile(content, tile, folder, *, clip=True):
    """{(kind, name): geometry in Web Mercator metres}. GDAL locates it by the file's name."""
    if not content:
        return {}
    path = folder / "{}-{}-{}.pbf".format(*tile)
    path.write_bytes(content)
    found = {}
    for layer, _ in pyogrio.list_layers(path):
        meta, _, shapes, columns = pyogrio.raw.read(path, layer=layer, CLIP=clip)
        fields = dict(zip(meta["fields"], columns, strict=True))
        for row, shape in enumerate(shapely.from_wkb(shapes)):
            found[fields["kind"][row], (fields["name"][row] if "name" in fields else "") or ""] = (
                shape
            )
    return found
