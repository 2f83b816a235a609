/* A tile of the Shuttle Radar Topography Mission: one degree square, with nodes on its edges. It has only heights, in
 * rows from the north, as big-endian integers of 16 bits. Its name gives its south-west corner. */
#include "earth/heights.h"

#include "base/alloc.h"
#include "text/path.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { VOID = -32768 };
enum { HALVED_COLUMNS = 1801, HALVED_ROWS = 3601 }; /* Of the tiles that are thinned beyond 50 degrees. */

/* Such as N37 or w122. `letters` has the positive one first. */
static bool read_angle(const char *text, const char letters[2], size_t digits, double *out) {
  const int letter = toupper((unsigned char)text[0]);
  if ((letter != letters[0] && letter != letters[1]) || strspn(text + 1, "0123456789") != digits) return false;
  *out = (double)strtol(text + 1, NULL, 10) * (letter == letters[0] ? 1 : -1);
  return true;
}

static status describe_tile(const char *path, int64_t bytes, raster *g, error *err) {
  double south = 0, west = 0;
  const char *at = path_name(path);
  while (*at != '\0' && !(read_angle(at, "NS", 2, &south) && read_angle(at + 3, "EW", 3, &west))) at++;
  if (*at == '\0') {
    return fail_at(err, BAD_INPUT, path, 0,
                   "only its name tells where an SRTM tile lies; name it after its south-west corner, as N37W122.hgt");
  }
  g->counts[0] = g->counts[1] = llround(sqrt((double)bytes / 2));
  if (bytes == (int64_t)2 * HALVED_COLUMNS * HALVED_ROWS) *g = (raster){.counts = {HALVED_COLUMNS, HALVED_ROWS}};
  if (2 * g->counts[0] * g->counts[1] != bytes || g->counts[0] < 2) {
    return fail_at(err, BAD_INPUT, path, 0,
                   "has %" PRId64 " bytes, which make no square of heights, as 1201 or 3601 a side; is it cut off?",
                   bytes);
  }
  g->first[0] = west;
  g->first[1] = south + 1;
  g->steps[0] = 1 / (double)(g->counts[0] - 1);
  g->steps[1] = -1 / (double)(g->counts[1] - 1);
  return OK;
}

static status read_rows(const char *path, FILE *file, const raster *g, grid *nodes, error *err) {
  const size_t length = (size_t)g->counts[0];
  unsigned char(*row)[2] = alloc_array(g->counts[0], sizeof *row);
  status st = row != NULL ? OK : fail_memory(err);
  for (int64_t j = 0; j < nodes->axes[1].count && st == OK; j++) {
    if (fseeko(file, 2 * raster_index(g, 1, j) * g->counts[0], SEEK_SET) != 0 || fread(row, 2, length, file) != length)
      st = fail_at(err, BAD_INPUT, path, 0, "cannot read: %s", strerror(errno));
    for (int64_t i = 0; i < nodes->axes[0].count; i++) {
      const unsigned char *bytes = row[raster_index(g, 0, i)];
      const int16_t height = (int16_t)(bytes[0] << 8 | bytes[1]);
      nodes->values[j * nodes->axes[0].count + i] = height == VOID ? NAN : (double)height;
    }
  }
  free(row);
  return st;
}

status heights_read_srtm(const grid_request *r, heights *out, error *err) {
  FILE *file = fopen(r->path, "rb");
  if (file == NULL) return fail_at(err, BAD_INPUT, r->path, 0, "cannot open: %s", strerror(errno));
  struct stat facts;
  raster g = {0};
  status st = describe_tile(r->path, fstat(fileno(file), &facts) == 0 ? facts.st_size : 0, &g, err);
  if (st == OK) st = raster_open(r, &(grid_system){.unit = UNIT_DEGREES}, &g, out, err);
  if (st == OK) st = read_rows(r->path, file, &g, &out->nodes, err);
  fclose(file);
  return st;
}
