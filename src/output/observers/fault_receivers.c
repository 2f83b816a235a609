/* fault_receivers/NAME.csv: what happens at a point of a fault, linearly between the ends of its steps. The rank that
 * has the point writes the file. */
#include "base/alloc.h"
#include "folder/csv.h"
#include "folder/folder.h"
#include "folder/output_file.h"
#include "folder/time_series.h"
#include "observers/observer.h"
#include "text/text.h"

#include <stdlib.h>

#define COLUMN_NAMES                                                                                                   \
  "t", "slip_strike", "slip_dip", "rate_strike", "rate_dip", "friction", "state", "traction_normal",                   \
      "traction_strike", "traction_dip"

static const char *const plain_columns[] = {COLUMN_NAMES, NULL};
static const char *const pressurized_columns[] = {COLUMN_NAMES, "pore_pressure", "temperature", NULL};

enum { PLAIN_WIDTH = 10, MOST_WIDTH = 12, HELD_ROWS = 64 };

typedef struct record {
  char name[sizeof OUTPUT_FAULT_RECEIVERS + MAX_STATION_NAME + sizeof "/.csv"];
  time_series file;
  int width, held;
  double rows[HELD_ROWS * MOST_WIDTH];
} record;

typedef struct fault_records {
  model *model;
  const char *directory;
  int64_t count;
  record *records; /* This rank's: those of one group after another, in the order of its probes. */
} fault_records;

static bool is_wanted(const observer_setup *setup) { return setup->model->faults.names.count > 0; }

static record *first_of(const fault_records *r, const face_group *g) {
  record *first = r->records;
  for (const face_group *before = r->model->faults.groups; before < g; before++) first += before->probe_count;
  return first;
}

static status create(void *self, const observer_setup *setup, error *err) {
  fault_records *r = self;
  const model_faults *all = &setup->model->faults;
  *r = (fault_records){.model = setup->model, .directory = setup->directory};
  for (int n = 0; n < MAX_FACE_GROUPS; n++) r->count += all->groups[n].probe_count;
  r->records = alloc_array(r->count, sizeof *r->records);
  TRY(comm_agree(r->model->problem.ranks, r->records != NULL ? OK : fail_memory(err), err));
  for (int64_t i = 0; i < all->names.count; i++) {
    if (all->receivers[i].probe < 0) continue;
    const model_fault *fault = &all->items[all->receivers[i].fault];
    const bool is_pressurized = fault->law == &thermal_pressurization_law;
    record *own = first_of(r, fault->group) + all->receivers[i].probe;
    text_append(own->name, sizeof own->name, OUTPUT_FAULT_RECEIVERS "/%s.csv", all->names.items[i].name);
    own->file =
        (time_series){NULL, setup->directory, own->name, is_pressurized ? pressurized_columns : plain_columns, 0};
    own->width = is_pressurized ? MOST_WIDTH : PLAIN_WIDTH;
  }
  return OK;
}

static status write_held(record *own, error *err) {
  const int held = own->held;
  own->held = 0;
  return held > 0 ? time_series_add(&own->file, held, own->rows, err) : OK;
}

static double value_at(const probed_step *step, int which) {
  return step->at_start[which] + step->share * (step->at_end[which] - step->at_start[which]);
}

static status take(void *records, int64_t probe, const probed_step *step, error *err) {
  record *own = (record *)records + probe;
  double *next = own->rows + own->held++ * own->width;
  *next++ = step->time;
  for (int c = 0; c < 2; c++) *next++ = value_at(step, PROBED_SLIP + c);
  for (int c = 0; c < 2; c++)
    *next++ = (step->at_end[PROBED_SLIP + c] - step->at_start[PROBED_SLIP + c]) / step->seconds;
  *next++ = value_at(step, PROBED_FRICTION);
  *next++ = value_at(step, PROBED_STATE);
  for (int c = 0; c < 3; c++) *next++ = value_at(step, PROBED_TRACTION + c);
  for (int c = 0; c < own->width - PLAIN_WIDTH; c++) *next++ = value_at(step, PROBED_PORE_PRESSURE + c);
  return own->held == HELD_ROWS ? write_held(own, err) : OK;
}

static void request(void *self, requests *all) {
  (void)all;
  const fault_records *r = self;
  for (face_group *g = r->model->faults.groups; g < r->model->faults.groups + MAX_FACE_GROUPS; g++) {
    g->take = take;
    g->context = first_of(r, g);
  }
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, OUTPUT_FAULT_RECEIVERS "/");
  inventory_add(list, OUTPUT_FAULT_RECEIVERS "/*.csv");
  inventory_add(list, OUTPUT_FAULT_STATIONS);
}

static double bytes(const void *self, double share_left) {
  const model *m = ((const fault_records *)self)->model;
  const double rows = share_left * (double)samples_up_to(m->faults.interval, m->problem.end_time);
  return (double)m->faults.names.count * time_series_bytes(&(time_series){.columns = pressurized_columns}, rows);
}

static const fingerprint_part of_fault_receivers = {"of_fault_receivers",
                                                    "other receivers on faults, or another receivers.interval", false};

static void sign(const void *self, signature *into) {
  const model *m = ((const fault_records *)self)->model;
  for (int64_t i = 0; i < m->faults.names.count && comm_rank(m->problem.ranks) == 0; i++) {
    signer s = signer_of(into, i);
    sign_text(&s, m->faults.names.items[i].name);
    sign_size(&s, m->faults.interval);
    for (int d = 0; d < 3; d++)
      sign_number(&s, m->faults.receivers[i].position[d] / bounds_longest_side(&m->whole.box));
  }
}

static status resume(void *self, solver *s, const checkpoint_header *from, error *err) {
  (void)s;
  const fault_records *r = self;
  status st = OK;
  for (record *own = r->records; own < r->records + r->count && st == OK; own++) {
    own->file.rows = samples_before(r->model->faults.interval, from->tick, from->dt);
    st = time_series_check(&own->file, 0, err);
  }
  return comm_agree(r->model->problem.ranks, st, err);
}

static void print_places(FILE *file, const void *faults) {
  const model_faults *all = faults;
  fputs("name,x,y,z,tag\n", file);
  for (int64_t i = 0; i < all->names.count; i++) {
    csv_print_name(file, all->names.items[i].name);
    fprintf(file, ",%.15g,%.15g,%.15g,%d\n", POINT_VALUES(all->receivers[i].position),
            all->items[all->receivers[i].fault].tag);
  }
}

/* The list comes first, so that a later run knows whose files these are. */
static status start(void *self, int64_t tick, error *err) {
  (void)tick;
  const fault_records *r = self;
  const comm *ranks = r->model->problem.ranks;
  TRY(output_replace(ranks, r->directory, OUTPUT_FAULT_STATIONS, print_places, &r->model->faults, err));
  status st = output_make_folder(path_in(r->directory, OUTPUT_FAULT_RECEIVERS).text, err);
  for (const record *own = r->records; own < r->records + r->count && st == OK; own++)
    st = time_series_start(&own->file, err);
  return comm_agree(ranks, st, err);
}

static status flush(void *self, error *err) {
  const fault_records *r = self;
  status st = OK;
  for (record *own = r->records; own < r->records + r->count && st == OK; own++) st = write_held(own, err);
  return comm_agree(r->model->problem.ranks, st, err);
}

static void destroy(void *self) { free(((fault_records *)self)->records); }

const observer fault_receivers_observer = {
    .timer = "seismograms",
    .state_bytes = sizeof(fault_records),
    .is_wanted = is_wanted,
    .create = create,
    .request = request,
    .files = files,
    .bytes = bytes,
    .signed_as = &of_fault_receivers,
    .sign = sign,
    .resume = resume,
    .start = start,
    .flush = flush,
    .destroy = destroy,
};
