/* Tells the format of a grid or a table from the file's first bytes. Only an SRTM tile goes by its name. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

typedef enum file_format { FORMAT_NETCDF, FORMAT_GEOTIFF, FORMAT_SRTM, FORMAT_ASCII_GRID, FORMAT_ROWS } file_format;

/* Refuses the formats that people are likely to have and that are not read, with the way to convert them. Refuses a
 * pipe too, which would lose the bytes that are looked at. */
status sniff_format(const char *path, bool as_version1, file_format *out, error *err);
