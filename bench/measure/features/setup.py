"""The mesher, the check, and the rest of what precedes the first step."""

from measure.features.feature import Feature

FEATURES: list[Feature] = []
