"""Registries and the other services that know packages."""
