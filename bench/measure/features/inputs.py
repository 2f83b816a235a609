"""Each reader of users' files."""

from measure.features.feature import Feature

FEATURES: list[Feature] = []
