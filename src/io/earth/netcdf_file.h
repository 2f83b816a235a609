/* Grids in netCDF files, which must be on a local file system. */
#pragma once

#include "earth/frame.h"
#include "earth/grid.h"

enum { NETCDF_MAX_FIELDS = 64, NETCDF_MAX_NAME = 256, NETCDF_MAX_AXIS = 1 << 22 };

typedef struct netcdf_words {
  char text[NETCDF_MAX_NAME + 1];
} netcdf_words;

/* A variable of numbers, or one member of a compound one. */
typedef struct netcdf_field {
  netcdf_words name, unit;
  int variable, member; /* The member is -1 in a plain variable. */
  bool down;            /* By its attribute `positive`, or else by its name. */
} netcdf_field;

typedef struct netcdf_file {
  const char *path;
  int id, rank, field_count;
  bool open;
  netcdf_field fields[NETCDF_MAX_FIELDS];
} netcdf_file;

/* Lists the fields with `rank` dimensions, not counting those of length 1. Borrows `path`. Close after a failure too.
 */
status netcdf_open(const char *path, int rank, netcdf_file *out, error *err);
void netcdf_close(netcdf_file *f);

/* The field that a key names, or else a refusal that lists them. */
status netcdf_named_field(const netcdf_file *f, const node *name, const netcdf_field **out, error *err);

/* For messages: the names of all fields. */
netcdf_words netcdf_field_names(const netcdf_file *f);

/* The text of a variable's attribute. Empty if it has none. */
netcdf_words netcdf_text(const netcdf_file *f, int variable, const char *attribute);

/* Whether an attribute is one number, which may be written as text. */
bool netcdf_number(const netcdf_file *f, int variable, const char *attribute, double *out);

/* How a variable's stored numbers stand for its values. The library does not apply it. */
typedef struct netcdf_packing {
  double scale, offset;
  double wrap; /* What a negative number lacks, where a classic file keeps unsigned integers in signed ones. */
} netcdf_packing;

status netcdf_read_packing(const netcdf_file *f, int variable, netcdf_packing *out, error *err);

static inline double netcdf_unpack(const netcdf_packing *p, double stored) {
  return (stored < 0 ? stored + p->wrap : stored) * p->scale + p->offset;
}

/* Returns how many of a variable's dimensions are longer than 1, and gives the first three, slowest first. */
int netcdf_long_dimensions(const netcdf_file *f, int variable, int dimensions[3]);

/* Turns one of the library's results into a status. */
status netcdf_check(const netcdf_file *f, int result, error *err);

/* A field's axes in the order x, y, z, all rising. The third runs down, whichever way the file has it. */
typedef struct netcdf_axes {
  struct netcdf_axis {
    grid_axis nodes;
    int dimension;
    bool reversed; /* Against the file. */
    netcdf_words name, unit;
  } of[3];
  double unit;          /* Of x and y: see frame.h. */
  bool depth, from_sea; /* The file's third axis is a depth, and is said to start at sea level. */
} netcdf_axes;

/* Release `out` after a failure too. */
status netcdf_read_axes(const netcdf_file *f, const netcdf_field *field, netcdf_axes *out, error *err);
void netcdf_axes_free(netcdf_axes *axes);

/* For a file whose x, y and z point north, east and down. */
void netcdf_axes_turn_upright(netcdf_axes *axes);

/* `settings`, `map` and `box` are those of frame_create. */
typedef struct netcdf_request {
  const netcdf_field *const *fields;
  int count;
  const netcdf_axes *axes;
  const node *settings;
  const projection *map;
  rectangle box;
  double deepest; /* On the third axis. */
} netcdf_request;

/* Reads what the model needs of the fields, as the components of a grid. Values are unpacked, and NaN where the file
 * has none. Release both results after a failure too. */
status netcdf_read_grid(const netcdf_file *f, const netcdf_request *request, frame *frame_out, grid *out, error *err);

/* What all the file's nodes span. */
rectangle netcdf_extent(const netcdf_axes *axes);
