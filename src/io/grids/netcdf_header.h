/* The netCDF library believes the counts in a classic file's header, and takes gigabytes of memory for a damaged one.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether this is a classic file (CDF 1, 2 or 5) whose header does not fit into its `size` bytes. */
bool netcdf_header_is_damaged(const char *path, int64_t size);
