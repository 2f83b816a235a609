/* Writes a file that must not take the place of another. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* Fails with BAD_INPUT if something is there already. */
status new_file_open(const char *path, FILE **out, error *err);

/* `st` is how the writing went. After any failure the file is removed. */
status new_file_close(const char *path, FILE *file, status st, error *err);
