"""Faults, catalogues, Green's functions and gradients."""

from measure.features.feature import Feature

FEATURES: list[Feature] = []
