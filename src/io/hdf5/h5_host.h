/* For a process in which other code uses HDF5 too. */
#pragma once

#include <stdbool.h>

/* Whoever defines this leaves it to HDF5 to close files at exit. */
extern const bool h5_has_host;

/* What HDF5 calls at a failure. This module turns it off whenever it opens a file. */
typedef struct h5_handler {
  void (*function)(void);
  void *context;
} h5_handler;

/* Returns the one before. A zeroed one is none. */
h5_handler h5_swap_handler(h5_handler next);
