/* Grids in netCDF files, which must be on a local file system. */
#pragma once

#include "grids/window.h"

enum { NETCDF_MAX_ARRAYS = 64, NETCDF_MAX_NAME = 256 };

typedef struct netcdf_words {
  char text[NETCDF_MAX_NAME + 1];
} netcdf_words;

/* A variable of numbers, or one member of a compound one. */
typedef struct netcdf_array {
  netcdf_words name, unit;
  int variable, member; /* The member is -1 in a plain variable. */
  bool down;            /* See netcdf_runs_down. */
} netcdf_array;

typedef struct netcdf_file {
  const char *path;
  int id, rank, array_count;
  bool open;
  bool as_version1; /* See version1.h. */
  netcdf_array arrays[NETCDF_MAX_ARRAYS];
} netcdf_file;

/* Lists the arrays with `rank` dimensions, not counting those of length 1, and refuses a file with none, unless it is a
 * flat grid of GMT's. Borrows `path`. Close after a failure too. */
status netcdf_open(const char *path, int rank, netcdf_file *out, error *err);
void netcdf_close(netcdf_file *f);

/* Whether it is an elevation grid as GMT 3 wrote them, with all values in one row. */
bool netcdf_is_flat_gmt(const netcdf_file *f);

/* The array that a key names, or else a refusal that lists them. */
status netcdf_named_array(const netcdf_file *f, const node *name, const netcdf_array **out, error *err);

/* For messages: the names of all arrays. */
netcdf_words netcdf_array_names(const netcdf_file *f);

/* The text of a variable's attribute. Empty if it has none. */
netcdf_words netcdf_text(const netcdf_file *f, int variable, const char *attribute);

/* The same for a long text, which is cut to `size` bytes. */
void netcdf_long_text(const netcdf_file *f, int variable, const char *attribute, char *out, size_t size);

/* A variable's `units`. Empty if it has none, or only a word that stands for none. */
netcdf_words netcdf_unit(const netcdf_file *f, int variable);

/* Whether a variable is a depth: by its `positive`, or else by its standard name, its name or its long name. */
bool netcdf_runs_down(const netcdf_file *f, int variable, const char *name);

/* Returns how many numbers an attribute has: 0 if it has none, or over `most`. A single one may be written as text. */
int netcdf_numbers(const netcdf_file *f, int variable, const char *attribute, int most, double *out);

/* Whether an attribute is one number. */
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

/* An array's axes in the order x, y, z, all rising. The third runs down, whichever way the file has it. */
typedef struct netcdf_axes {
  struct netcdf_axis {
    grid_axis nodes;
    int dimension;
    bool reversed; /* Against the file. */
    netcdf_words name, unit;
  } of[3];
  double unit;          /* Of x and y: see frame.h. */
  bool depth, from_sea; /* The file's third axis is a depth, and is said to start at sea level. */
  bool has_direction;   /* It is not just guessed from names. */
} netcdf_axes;

/* Release `out` after a failure too. */
status netcdf_read_axes(const netcdf_file *f, const netcdf_array *array, netcdf_axes *out, error *err);

/* The same with no regard to names, units or directions: the fastest dimension is the first axis. */
status netcdf_read_plain_axes(const netcdf_file *f, const netcdf_array *array, netcdf_axes *out, error *err);
void netcdf_axes_free(netcdf_axes *axes);

/* For a file whose x, y and z point north, east and down. */
void netcdf_axes_turn_upright(netcdf_axes *axes);

/* Adds to the unit in `system` the grid mapping of the first array that has one, for x and y that go with `x_name`. */
void netcdf_read_mapping(const netcdf_file *f, const netcdf_array *const *arrays, int count, const char *x_name,
                         grid_system *system);

/* Sets the landmarks of `system`, if the file has the longitude and the latitude of each node. */
status netcdf_read_landmarks(const netcdf_file *f, const netcdf_axes *axes, grid_system *system, error *err);

/* A block of `size` values of a plain variable. They are unpacked, and NaN where the file has none. */
status netcdf_read_values(const netcdf_file *f, int variable, const size_t *start, const size_t *count, int64_t size,
                          double *out, error *err);

/* Opens a part, as window_open does, and fills each of its components from an array. */
status netcdf_read_grid(const netcdf_file *f, const netcdf_array *const *arrays, const netcdf_axes *axes,
                        const grid_request *r, grid_part *part, error *err);

/* All of a variable, on its plain axes. Each member of a compound one is a component. Release `out` after a failure
 * too. */
status netcdf_read_whole(const netcdf_file *f, const char *variable, grid *out, error *err);
