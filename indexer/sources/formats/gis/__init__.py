"""The files of a GIS or a GPS device, which GDAL reads through pyogrio."""
