/* Tells the formats of source files apart by their content. */
#pragma once

#include "base/error.h"

typedef enum source_format {
  FORMAT_NONE, /* A source without a file. */
  FORMAT_CMT,
  FORMAT_FORCES,
  FORMAT_NDK,
  FORMAT_QUAKEML,
  FORMAT_SRF, /* From here on they are finite faults. */
  FORMAT_FSP,
  FORMAT_PARAM
} source_format;

/* A file that looks like none counts as a CMTSOLUTION, whose reader then refuses it. */
status source_format_of(const char *path, source_format *out, error *err);

const char *source_format_name(source_format format); /* With its article, for messages. */
