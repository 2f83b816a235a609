/* The keys `output` and `checkpoint`. */
#include "config/key_tables.h"

const config_key output_keys[] = {
    {TEXT("directory", "the folder for the results"), .fallback = "out", .mistaken = "folder"},
    {MAP("volume", volume_keys, "snapshots of the volume")},
    {MAP("surface", surface_keys, "snapshots of the ground and the free surface")},
    {MAP("maps", map_keys, "maps of peak ground motion and sound level"), .fallback = "{}"},
    {0}};

const config_key checkpoint_keys[] = {{0}};
