"""tensorgen and the build."""

from measure.features.feature import Feature

FEATURES: list[Feature] = []
