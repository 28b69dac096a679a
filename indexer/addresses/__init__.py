"""The gazetteer: houses, streets, postcodes, districts and towns, as arrays."""
