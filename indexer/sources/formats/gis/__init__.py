"""The files of a GIS or a GPS device, which GDAL reads through pyogrio.

GDAL decodes every shape. The code here only keeps it from following links, from holding a whole
file in memory, and from reading a damaged file without a word.
"""
