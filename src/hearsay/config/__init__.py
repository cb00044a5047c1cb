"""Reads the user's settings and the tables that extend them."""
