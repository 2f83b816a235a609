/* rupture.csv: the moment of all faults, and the work done on them, at some sync ticks. And faults.csv: how each face
 * has slipped when the run ends. */
#include "base/alloc.h"
#include "comm/total.h"
#include "folder/face_table.h"
#include "folder/output_file.h"
#include "observers/face_values.h"
#include "observers/sync_log.h"
#include "points/moment.h"

#include <math.h>
#include <stdlib.h>

#define RUPTURE_FILE "rupture.csv"
#define FAULTS_FILE "faults.csv"

enum { MOMENT, MOMENT_RATE, LOAD_WORK, FRICTION_WORK, SUMS };
static const char *const columns[] = {"t", "moment", "moment_rate", "load_work", "friction_work", NULL};

/* For `auto`. A row costs about one update of every cell. */
static const double UPDATES_BETWEEN_ROWS = 20;

typedef struct rupture_log {
  sync_log log;
  double moment, moment_rate; /* In the last row. */
  double peak_moment_rate;

  /* Room for the arrays of any group, and for what comes of the faces of all. */
  double *slip, *rate, *scalars;
  double *terms[SUMS];
  face_row *rows;
} rupture_log;

static bool is_wanted(const observer_setup *setup) { return setup->model->faults.count > 0; }

static status create(void *self, const observer_setup *setup, error *err) {
  rupture_log *r = self;
  const model *m = setup->model;
  r->log = sync_log_of(setup, ceil(sync_steps_for(m, UPDATES_BETWEEN_ROWS)), RUPTURE_FILE, columns);
  r->moment = NAN;
  const int64_t faces = model_faults_own_faces(m);
  const int64_t points = faces * m->faults.rule.count;
  r->slip = alloc_array(2 * points, sizeof *r->slip);
  r->rate = alloc_array(2 * points, sizeof *r->rate);
  r->scalars = alloc_array(points, sizeof *r->scalars);
  r->rows = alloc_array(faces, sizeof *r->rows);
  bool has_room = r->slip != NULL && r->rate != NULL && r->scalars != NULL && r->rows != NULL;
  for (int n = 0; n < SUMS; n++) {
    r->terms[n] = alloc_array(faces, sizeof *r->terms[n]);
    has_room &= r->terms[n] != NULL;
  }
  return comm_agree(m->problem.ranks, has_room ? OK : fail_memory(err), err);
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, RUPTURE_FILE);
  inventory_add(list, FAULTS_FILE);
}

static double bytes(const void *self, double share_left) {
  enum { ROW_BYTES = 110 };
  const rupture_log *r = self;
  const model *m = r->log.model;
  double faces = 0;
  for (int i = 0; i < m->faults.count; i++) faces += (double)m->faults.items[i].total;
  return sync_log_bytes(self, share_left) + output_file_bytes(faces * ROW_BYTES);
}

static void carry(void *self, checkpoint_subject *of) {
  rupture_log *r = self;
  checkpoint_carry_integer(of, "rupture_rows", &r->log.file.rows);
  checkpoint_carry_real(of, "peak_moment_rate", &r->peak_moment_rate);
}

/* The moment goes by the length of the slip, so its rate is that of the slip rate's part along it. */
static void add_terms(const rupture_log *r, const face_group *g, int64_t face, int64_t at) {
  const face_rule *rule = &r->log.model->faults.rule;
  const int points = rule->count;
  const double *slip = r->slip + 2 * points * face;
  const double *rate = r->rate + 2 * points * face;
  double mean = 0, mean_rate = 0;
  for (int p = 0; p < points; p++) {
    const double length = hypot(slip[p], slip[points + p]);
    mean += rule->weights[p] * length;
    if (length > 0) mean_rate += rule->weights[p] * (slip[p] * rate[p] + slip[points + p] * rate[points + p]) / length;
  }
  const double area = *face_group_values(g, "area", face);
  const double rigidity = *face_group_values(g, "rigidity", face);
  r->terms[MOMENT][at] = rigidity * area * mean;
  r->terms[MOMENT_RATE][at] = rigidity * area * mean_rate;
  r->terms[LOAD_WORK][at] = area * r->scalars[2 * face];
  r->terms[FRICTION_WORK][at] = area * r->scalars[2 * face + 1];
}

static status observe(void *self, solver *s, error *err) {
  rupture_log *r = self;
  const model *m = r->log.model;
  int64_t count = 0;
  for (const face_group *g = m->faults.groups; g < m->faults.groups + model_faults_group_count(m); g++) {
    TRY(solver_read_faces(s, g, "slip", r->slip, err));
    TRY(solver_read_faces(s, g, "slip_rate", r->rate, err));
    TRY(solver_read_faces(s, g, "work", r->scalars, err));
    for (int64_t face = 0; face < g->count; face++) {
      if (face_group_leads(g, &m->mesh, face)) add_terms(r, g, face, count++);
    }
  }
  double row[1 + SUMS] = {clock_time(&m->clock, observer_elapsed(s))};
  for (int n = 0; n < SUMS; n++) row[1 + n] = total_of(m->problem.ranks, r->terms[n], count);
  r->moment = row[1 + MOMENT];
  r->moment_rate = row[1 + MOMENT_RATE];
  r->peak_moment_rate = fmax(r->peak_moment_rate, r->moment_rate);
  return time_series_add(&r->log.file, 1, row, err);
}

static void summarize(const void *self, json *summary) {
  const rupture_log *r = self;
  if (r == NULL) return;
  json_add_integer(summary, summary->root, "faults", r->log.model->faults.count);
  json_add_number(summary, summary->root, "fault_moment", r->moment, 10);
  json_add_number(summary, summary->root, "fault_magnitude", r->moment > 0 ? magnitude_of_moment(r->moment) : NAN, 10);
}

/* `rate` has the peak rates, and `scalars` the steps for which each point was locked. */
static face_row describe_face(const rupture_log *r, const face_group *g, int64_t face) {
  enum { SLIP = 3, PEAK_RATE = 5, RUPTURE_TIME };
  const model *m = r->log.model;
  const face_rule *rule = &m->faults.rule;
  const local_index side = g->sides[face][0];
  face_row row = face_row_of(m, g, face);
  mesh_side_center(&m->mesh, side, row.values);
  for (int c = 0; c < 2; c++) row.values[SLIP + c] = face_rule_mean(rule, r->slip + (2 * face + c) * rule->count);
  row.values[RUPTURE_TIME] = INFINITY;
  for (int p = 0; p < rule->count; p++) {
    const int64_t at = face * rule->count + p;
    row.values[PEAK_RATE] = fmax(row.values[PEAK_RATE], r->rate[at]);
    row.values[RUPTURE_TIME] =
        fmin(row.values[RUPTURE_TIME], fault_rupture_time(m, g, face, r->rate[at], r->scalars[at]));
  }
  return row;
}

static status finish(void *self, run_end *end, error *err) {
  const rupture_log *r = self;
  const model *m = r->log.model;
  int64_t count = 0;
  for (const face_group *g = m->faults.groups; g < m->faults.groups + model_faults_group_count(m); g++) {
    TRY(solver_read_faces(end->solver, g, "slip", r->slip, err));
    TRY(solver_read_faces(end->solver, g, "peak_rate", r->rate, err));
    TRY(solver_read_faces(end->solver, g, "steps_locked", r->scalars, err));
    for (int64_t face = 0; face < g->count; face++) {
      if (face_group_leads(g, &m->mesh, face)) r->rows[count++] = describe_face(r, g, face);
    }
  }
  end->fault_moment = r->moment;
  if (r->peak_moment_rate > 0) end->slipping_share = r->moment_rate / r->peak_moment_rate;
  return face_table_write(m, r->log.file.directory, FAULTS_FILE, "x,y,z,slip_strike,slip_dip,peak_rate,rupture_time",
                          r->rows, count, err);
}

static status draw(page_data *page, error *err) {
  return data_add_time_series(page, "rupture", RUPTURE_FILE, columns, err);
}

static void destroy(void *self) {
  rupture_log *r = self;
  free(r->slip);
  free(r->rate);
  free(r->scalars);
  free(r->rows);
  for (int n = 0; n < SUMS; n++) free(r->terms[n]);
}

const observer rupture_observer = {
    .key = "rupture",
    .timer = "energy",
    .state_bytes = sizeof(rupture_log),
    .is_wanted = is_wanted,
    .create = create,
    .files = files,
    .bytes = bytes,
    .carry = carry,
    .resume = sync_log_resume,
    .summarize = summarize,
    .start = sync_log_start,
    .interval = sync_log_interval,
    .observe = observe,
    .finish = finish,
    .draw = draw,
    .destroy = destroy,
};
