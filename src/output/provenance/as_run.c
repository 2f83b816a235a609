#include "provenance/as_run.h"

#include "base/alloc.h"
#include "folder/csv.h"
#include "folder/folder.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "grids/projection.h"
#include "provenance/config_text.h"
#include "setup/mechanism.h"
#include "text/decimal.h"
#include "text/path.h"

#include <math.h>
#include <stdlib.h>

enum { DIGITS = 12 };

typedef struct source_row {
  int64_t index;
  double position[3], moment, force, degrees[2];
} source_row;

static source_row row_of_source(const model *m, int64_t i) {
  const point_source *s = &m->points.sources[i];
  source_row row = {.index = m->points.indices[i], .moment = scalar_moment(s->moment)};
  mesh_cell_position(&m->mesh, s->place.cell, s->place.barycentric, row.position);
  for (int d = 0; d < 3; d++) {
    row.position[d] = round(1e6 * row.position[d]) / 1e6; /* It has been through barycentric coordinates. */
    row.force += s->force[d] * s->force[d];
  }
  row.force = sqrt(row.force);
  const projection *map = m->projection;
  if (map == NULL || !projection_inverse(map, row.position[0], row.position[1], row.degrees))
    row.degrees[0] = row.degrees[1] = NAN;
  return row;
}

static status gather_sources(const model *m, comm_received *out, error *err) {
  source_row *rows = alloc_array(m->points.source_count, sizeof *rows);
  for (int64_t i = 0; i < m->points.source_count && rows != NULL; i++) rows[i] = row_of_source(m, i);
  const status st = gather_in_order(m->problem.ranks, rows, m->points.source_count, sizeof *rows, out, err);
  free(rows);
  return st;
}

/* NAN is an empty field. */
static void print_numbers(FILE *file, const double *values, int count, char last) {
  for (int i = 0; i < count; i++) {
    const char separator = (char)(i + 1 < count ? ',' : last);
    if (isnan(values[i])) {
      fputc(separator, file);
    } else {
      csv_print_number(file, values[i], DIGITS, separator);
    }
  }
}

static void print_stations(FILE *file, const void *context) {
  const comm_received *all = context;
  fputs("name,x,y,z,medium,longitude,latitude,shift,knetwk,kstnm,khole,convergence,density\n", file);
  for (const station_row *s = all->items, *end = s + all->count; s < end; s++) {
    csv_print_name(file, s->name);
    fputc(',', file);
    print_numbers(file, s->position, 3, ',');
    fputs(s->in_fluid ? "fluid," : "solid,", file);
    print_numbers(file, (double[]){s->longitude, s->latitude, round(1e6 * s->shift) / 1e6}, 3, ',');
    fprintf(file, "%s,%s,%s,", s->id.network, s->id.station, s->id.location);
    print_numbers(file, (double[]){round(1e9 * s->convergence) / 1e9, s->density}, 2, '\n');
  }
}

static void print_skipped(FILE *file, const void *context) {
  const stations *skipped = context;
  fputs("name,x,y,longitude,latitude\n", file);
  for (const station *s = skipped->items, *end = s + skipped->count; s < end; s++) {
    csv_print_name(file, s->name);
    fputc(',', file);
    print_numbers(file, (double[]){s->position[0], s->position[1], s->longitude, s->latitude}, 4, '\n');
  }
}

static void print_sources(FILE *file, const void *context) {
  const comm_received *all = context;
  fputs("x,y,z,moment,force,longitude,latitude\n", file);
  for (const source_row *s = all->items, *end = s + all->count; s < end; s++) {
    print_numbers(file, s->position, 3, ',');
    print_numbers(file, (double[]){s->moment, s->force}, 2, ',');
    print_numbers(file, s->degrees, 2, '\n');
  }
}

static void print_text(FILE *file, const void *text) { fputs(text, file); }

/* Not collective. */
static status start_folder(const char *directory, const node *config, error *err) {
  char *text = config_text(config);
  status st = text != NULL ? output_make_folder(path_in(directory, OUTPUT_AS_RUN).text, err) : fail_memory(err);
  if (st == OK) st = output_replace(NULL, directory, OUTPUT_CONFIG, print_text, text, err);
  free(text);
  return st;
}

static status write_lists(const char *directory, const model *m, const comm_received *receivers,
                          const comm_received *sources, error *err) {
  const comm *ranks = m->problem.ranks;
  TRY(output_replace(ranks, directory, OUTPUT_STATIONS, print_stations, receivers, err));
  if (m->points.skipped.count > 0)
    TRY(output_replace(ranks, directory, OUTPUT_SKIPPED, print_skipped, &m->points.skipped, err));
  return output_replace(ranks, directory, OUTPUT_SOURCES, print_sources, sources, err);
}

status as_run_write(const char *directory, const node *config, const model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  comm_received receivers = {0}, sources = {0};
  status st = gather_stations(m, &receivers, err);
  if (st == OK) st = gather_sources(m, &sources, err);
  if (st == OK) st = comm_agree(ranks, comm_rank(ranks) == 0 ? start_folder(directory, config, err) : OK, err);
  if (st == OK) st = write_lists(directory, m, &receivers, &sources, err);
  comm_received_free(&receivers);
  comm_received_free(&sources);
  return st;
}

double as_run_bytes(const model *m) {
  enum { ROW_BYTES = 80 };
  return output_file_bytes(ROW_BYTES * (double)m->whole.receivers) +
         output_file_bytes(ROW_BYTES * (double)m->whole.sources);
}
