"""Each output, the report and checkpoints."""

from measure.features.feature import Feature

FEATURES: list[Feature] = []
