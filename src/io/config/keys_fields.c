/* The keys `volume`, `surface` and `maps` of `output`. */
#include "config/key_tables.h"

const config_key volume_keys[] = {{0}}, surface_keys[] = {{0}}, map_keys[] = {{0}};
