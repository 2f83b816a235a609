/* Writes the parts of an XDMF file, which tells ParaView what HDF5 files hold. The names of grids, attributes and
 * datasets must be the program's own, since only those of files are escaped. */
#pragma once

#include <stdint.h>
#include <stdio.h>

typedef enum xdmf_type { XDMF_INT32, XDMF_INT64, XDMF_FLOAT, XDMF_DOUBLE } xdmf_type;

typedef struct xdmf_dataset {
  const char *file; /* Relative to the XDMF file. */
  const char *name;
  xdmf_type type;
  int64_t rows;
  int columns; /* With 1 it has one axis. */
} xdmf_dataset;

typedef enum xdmf_center { XDMF_AT_CELLS, XDMF_AT_POINTS } xdmf_center;

/* Writes any text as the content of an element, of HTML too. */
void xml_print_text(FILE *out, const char *text);

void xdmf_begin(FILE *out);
void xdmf_end(FILE *out);

/* Triangles or tetrahedra, by the columns of `connect`. Its attributes follow, and then xdmf_end_grid. */
void xdmf_begin_grid(FILE *out, const char *name, xdmf_dataset connect, xdmf_dataset points);
void xdmf_begin_series(FILE *out, const char *name); /* Its grids follow, each with a time, and then xdmf_end_grid. */
void xdmf_end_grid(FILE *out);

void xdmf_time(FILE *out, double time);
void xdmf_attribute(FILE *out, const char *name, xdmf_center center, xdmf_dataset values);
