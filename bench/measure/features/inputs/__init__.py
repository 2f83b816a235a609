"""Each reader of users' files, and the cost of putting a model on the cells."""

from measure.features.feature import Feature
from measure.features.inputs import materials, meshes, seissol, sources, stations, terrain

FEATURES: list[Feature] = [
    *meshes.FEATURES,
    *terrain.FEATURES,
    *materials.FEATURES,
    *stations.FEATURES,
    *sources.FEATURES,
    *seissol.FEATURES,
]
