/* The key `greens`. */
#include "config/key_tables.h"

static const key_range frequencies = {1e-9, 1e12, false};

#define AXIS(name)                                                                                                     \
  LIST(name, coordinate_key, "rising coordinates in m that have nodes, as the two ends"), .required = true
static const config_key grid_keys[] = {
    {AXIS("x")},
    {AXIS("y")},
    {AXIS("z")},
    {NUMBER("spacing", positive, "the longest step between nodes in m: about a quarter of the shortest S wave"),
     .required = true},
    {0}};

const config_key greens_keys[] = {
    {MAP("grid", grid_keys, "the region of sources; without it, the places of the config's own")},
    {NUMBER("frequency", frequencies,
            "the top in Hz of the band that sources may have; by default that of the config's, or else of the box")},
    {0}};
