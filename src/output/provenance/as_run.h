/* The folder as_run: the config with every default, and tables of the stations and the sources as they were placed. */
#pragma once

#include "setup/model.h"

/* Collective. Makes the folder if need be, and replaces those three files. */
status as_run_write(const char *directory, const node *config, const model *m, error *err);

double as_run_bytes(const model *m); /* About, of the lists of stations and sources. */
