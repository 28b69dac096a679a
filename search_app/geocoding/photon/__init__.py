"""The requests and answers of the geocoder Photon, as its clients expect them."""
