"""The files of a GIS or a GPS device. All are streamed, and none of their links is followed."""
