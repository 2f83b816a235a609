/* rupture.srf: the faults' slip in the Standard Rupture Format, with a subfault for each face.
 *
 * SRF gives the hanging wall's slip, along the strike that has that wall to its right, and up the dip. A face's own
 * strike is opposite to that if its front is the hanging wall, and its own dip always points down. */
#include "points/srf.h"
#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/folder.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "observers/observer.h"
#include "observers/slip_history.h"
#include "physics/material.h"
#include "plan/coverage.h"

#include <stdlib.h>
#include <unistd.h>

#define SRF_FILE "rupture.srf"
#define HISTORY_FILE "rupture.srf.slip"

/* For `auto`: in a period of the highest frequency that the faults' cells resolve. */
static const double SAMPLES_IN_PERIOD = 20;

/* A face slips from when it has gone this share of its way, until only that is left. */
static const double NEGLIGIBLE_SLIP = 1e-4;

/* The faces of an upright fault keep one strike, though rounding tilts their normals by up to this. */
static const double UPRIGHT = 1e-5;

enum { HELD_BYTES = 1 << 26 }; /* Of the history, while the file is written. */

/* All of a subfault but its slip. */
typedef struct placed_face {
  global_id row;
  srf_point point;
  double up_dip; /* The hanging wall's slip up the dip, for a unit of the face's along its own. */
} placed_face;

typedef struct srf_output {
  const model *model;
  double interval;
  selection faces;
  comm_received placed; /* All faces, on rank 0. */
  slip_history history;
} srf_output;

static bool is_wanted(const observer_setup *setup) {
  if (setup->keys == NULL || model_is_stand_in(setup->model)) return false;
  if (setup->model->faults.count > 0) return true;
  warn_with(&setup->model->warnings, node_error, setup->keys, "has no effect, since the run has no faults");
  return false;
}

static void orient(const double frame[3][3], placed_face *out) {
  const double front_hangs = frame[NORMAL][2] > -UPRIGHT ? 1 : -1;
  out->point.strike = atan2(-front_hangs * frame[STRIKE][0], -front_hangs * frame[STRIKE][1]) / DEGREE;
  out->point.dip = acos(clamp_real(front_hangs * frame[NORMAL][2], 0, 1)) / DEGREE;
  out->up_dip = -front_hangs;
}

/* A rigidity would not describe anisotropic rock, so the reader is left to take its own. */
static void describe_rock(const model *m, const face_group *g, int64_t face, srf_point *out) {
  const material *back = &m->problem.materials[g->sides[face][0] / CELL_FACES];
  const material *front = &m->problem.materials[g->sides[face][1] / CELL_FACES];
  if (back->stiffness != NULL || front->stiffness != NULL) return;
  out->density = (back->rho + front->rho) / 2;
  out->speed = sqrt(*face_group_values(g, "rigidity", face) / out->density);
}

static status place_face(const model *m, const node *keys, const face_group *g, int64_t face, placed_face *out,
                         error *err) {
  double center[3];
  mesh_side_center(&m->mesh, g->sides[face][0], center);
  srf_point *p = &out->point;
  *p = (srf_point){.place = {center[0], center[1]}, .depth = -center[2], .area = *face_group_values(g, "area", face)};
  orient((const double(*)[3])face_group_values(g, "frame", face), out);
  describe_rock(m, g, face, p);
  if (m->projection == NULL) return OK;
  const bool is_mapped = projection_inverse(m->projection, center[0], center[1], p->place);
  p->strike += is_mapped ? projection_convergence(m->projection, p->place[0], p->place[1]) : NAN;
  if (isfinite(p->strike)) return OK;
  return refuse(err, keys, "the fault at " POINT_FORMAT " is beyond the map projection; check `projection`",
                POINT_VALUES(center));
}

static status place_group(const srf_output *o, const node *keys, const face_group *g, placed_face *own, error *err) {
  for (int64_t face = 0; face < g->count; face++) {
    const int64_t item = selection_find(&o->faces, g->sides[face][0]);
    if (item < 0) continue;
    own[item].row = o->faces.rows[item];
    TRY(place_face(o->model, keys, g, face, &own[item], err));
  }
  return OK;
}

static status place_faces(srf_output *o, const node *keys, error *err) {
  const model *m = o->model;
  placed_face *own = alloc_array(o->faces.count, sizeof *own);
  status st = own != NULL ? OK : fail_memory(err);
  for (int n = 0; n < model_faults_group_count(m) && st == OK; n++)
    st = place_group(o, keys, &m->faults.groups[n], own, err);
  st = comm_agree(m->problem.ranks, st, err);
  if (st == OK) st = gather_in_order(m->problem.ranks, own, o->faces.count, sizeof *own, &o->placed, err);
  free(own);
  return st;
}

static double resolving_interval(const srf_output *o) {
  double highest = 0;
  for (int64_t i = 0; i < o->faces.count; i++)
    highest = fmax(highest, coverage_of_cell(o->model, selection_cell(&o->faces, i)));
  return 1 / (SAMPLES_IN_PERIOD * comm_reduce_real(o->model->problem.ranks, COMM_MAX, highest));
}

/* Samples are evenly spaced only if their interval is a whole number of the steps from one sync tick to the next. */
static status read_interval(srf_output *o, const node *given, model *m, error *err) {
  const bool is_auto = given->choice == CHOICE_AUTO;
  const double wanted = is_auto ? resolving_interval(o) : fmin(given->number, m->clock.end_time);
  const double step = lts_sync_step(&m->clusters);
  o->interval = step * fmax(1, floor(wanted / step + 1e-9));
  if (!is_auto) observer_check_sync_interval(m, given);
  if (m->clock.end_time / o->interval + 4 <= SRF_MAX_SAMPLES) return OK;
  return refuse(err, given, "gives %.3g samples up to end_time, over the limit of %d; make it longer",
                m->clock.end_time / o->interval, SRF_MAX_SAMPLES);
}

static status create(void *self, const observer_setup *setup, error *err) {
  srf_output *o = self;
  o->model = setup->model;
  o->history = (slip_history){o->model, &o->faces, setup->directory, HISTORY_FILE, 0};
  TRY(select_faults(o->model, &o->faces, err));
  TRY(read_interval(o, node_find(setup->keys, "interval"), setup->model, err));
  return place_faces(o, setup->keys, err);
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, SRF_FILE);
  inventory_add(list, HISTORY_FILE);
}

/* As if each face slipped in both directions all the time. */
static double bytes(const void *self, double share_left) {
  enum { POINT_BYTES = 200, RATE_BYTES = 13 };
  const srf_output *o = self;
  const double times = 2 + o->model->clock.end_time / o->interval;
  return output_file_bytes((double)o->faces.total * (POINT_BYTES + 2 * RATE_BYTES * times)) +
         slip_history_bytes(&o->history, share_left * times);
}

static const fingerprint_part of_srf = {"of_srf", "another output.srf", false};

static void sign(const void *self, signature *into) {
  const srf_output *o = self;
  if (comm_rank(o->model->problem.ranks) != 0) return;
  signer common = signer_of(into, SIGNER_COMMON);
  sign_size(&common, o->interval);
}

static void carry(void *self, checkpoint_subject *of) {
  checkpoint_carry_integer(of, "srf_times", &((srf_output *)self)->history.times);
}

static status resume(void *self, solver *s, const checkpoint_header *from, error *err) {
  (void)s;
  (void)from;
  return slip_history_check(&((const srf_output *)self)->history, err);
}

static log_line announce(const void *self) {
  const srf_output *o = self;
  log_line line = {.label = "srf"};
  snprintf(line.text, sizeof line.text, "slip rates every %.4g s, at %s", o->interval,
           o->model->projection != NULL ? "longitudes and latitudes" : "x and y in m, as there is no projection");
  return line;
}

static status start(void *self, int64_t tick, error *err) {
  (void)tick;
  return slip_history_start(&((const srf_output *)self)->history, err);
}

static double interval(const void *self) { return ((const srf_output *)self)->interval; }

static status observe(void *self, solver *s, error *err) {
  return slip_history_add(&((srf_output *)self)->history, s, err);
}

/* One face's slip at all times: along SRF's strike, and up the dip. */
typedef struct slip_path {
  int64_t times;
  double (*at)[2];
} slip_path;

static double distance(const double a[2], const double b[2]) { return hypot(a[0] - b[0], a[1] - b[1]); }

/* The rake is that of the final slip. A rate is the mean between two times, and stands midway. The little that slips
 * before and after the samples goes into the first and the last of them, and a 0 is put at either end. */
static void find_rates(slip_path path, double step, double *const rates[2], srf_point *p) {
  const double *final = path.at[path.times - 1];
  double farthest = 0;
  for (int64_t k = 0; k < path.times; k++) farthest = fmax(farthest, distance(path.at[k], path.at[0]));
  p->step = step;
  if (!(farthest > 0)) return;
  const double little = NEGLIGIBLE_SLIP * farthest;
  int64_t first = 0;
  int64_t last = path.times - 1;
  while (distance(path.at[first + 1], path.at[0]) <= little) first++;
  while (last > first + 1 && distance(path.at[last - 1], final) <= little) last--;
  const double rake = atan2(final[1], final[0]);
  const double axes[2][2] = {{cos(rake), sin(rake)}, {-sin(rake), cos(rake)}};
  p->rake = rake / DEGREE;
  p->start = ((double)first - 0.5) * step;
  p->slips[0] = distance(final, path.at[0]);
  for (int c = 0; c < 2; c++) {
    double before = 0, most = 0;
    for (int64_t k = first + 1; k <= last; k++) {
      const double now = k < last ? axes[c][0] * path.at[k][0] + axes[c][1] * path.at[k][1] : p->slips[c];
      rates[c][k - first] = (now - before) / step;
      most = fmax(most, fabs(now));
      before = now;
    }
    rates[c][0] = rates[c][last - first + 1] = 0;
    p->rates[c] = rates[c];
    p->counts[c] = most > little ? (int32_t)(last - first + 2) : 0;
  }
}

typedef struct srf_draft {
  const srf_output *output;
  FILE *history;
  int64_t block; /* The faces whose history is held at once. */
  float (*held)[2];
  slip_path path;
  double *rates[2];
  bool *is_unread;
} srf_draft;

static void print_block(FILE *file, const srf_draft *d, int64_t first, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    const placed_face *face = (const placed_face *)d->output->placed.items + first + i;
    for (int64_t k = 0; k < d->path.times; k++) {
      d->path.at[k][0] = -(double)d->held[k * count + i][0];
      d->path.at[k][1] = face->up_dip * d->held[k * count + i][1];
    }
    srf_point point = face->point;
    find_rates(d->path, d->output->interval, d->rates, &point);
    srf_print_point(file, &point);
  }
}

static void print_file(FILE *file, const void *draft) {
  const srf_draft *d = draft;
  const srf_output *o = d->output;
  srf_print_heading(file,
                    o->model->projection != NULL ? "From seissolc. DEP is minus z."
                                                 : "From seissolc. DEP is minus z. LON and LAT are x and y in metres.",
                    o->faces.total);
  for (int64_t first = 0; first < o->faces.total && !*d->is_unread; first += d->block) {
    const int64_t count = min_int64(d->block, o->faces.total - first);
    *d->is_unread = !slip_history_read(&o->history, d->history, first, count, d->held);
    if (!*d->is_unread) print_block(file, d, first, count);
  }
}

/* On rank 0. */
static status write_file(const srf_output *o, error *err) {
  const char *directory = o->history.directory;
  const file_path history = path_in(directory, HISTORY_FILE);
  const int64_t times = o->history.times;
  bool is_unread = false;
  srf_draft d = {.output = o, .path.times = times, .is_unread = &is_unread};
  d.block = clamp_int64(HELD_BYTES / (times * (int64_t)sizeof *d.held), 1, o->faces.total);
  d.held = alloc_array(d.block * times, sizeof *d.held);
  d.path.at = alloc_array(times, sizeof *d.path.at);
  for (int c = 0; c < 2; c++) d.rates[c] = alloc_array(times + 1, sizeof *d.rates[c]);
  d.history = fopen(history.text, "rb");
  is_unread = d.history == NULL;
  status st = d.held && d.path.at && d.rates[0] && d.rates[1] ? OK : fail_memory(err);
  if (st == OK) st = output_replace(NULL, directory, SRF_FILE, print_file, &d, err);
  if (st == OK && is_unread) {
    remove(path_in(directory, SRF_FILE).text);
    st = fail_at(err, FAILED, history.text, 0, "cannot be read back, so there is no " SRF_FILE "; run again");
  }
  if (st == OK && access(path_in(directory, OUTPUT_CHECKPOINT).text, F_OK) != 0) remove(history.text);
  if (d.history != NULL) fclose(d.history);
  free(d.held);
  free(d.path.at);
  for (int c = 0; c < 2; c++) free(d.rates[c]);
  return st;
}

static status finish(void *self, run_end *end, error *err) {
  const srf_output *o = self;
  const comm *ranks = o->model->problem.ranks;
  return end->is_complete ? comm_agree(ranks, comm_rank(ranks) == 0 ? write_file(o, err) : OK, err) : OK;
}

static void destroy(void *self) {
  srf_output *o = self;
  selection_free(&o->faces);
  comm_received_free(&o->placed);
}

const observer srf_observer = {
    .key = "srf",
    .timer = "snapshots",
    .state_bytes = sizeof(srf_output),
    .is_wanted = is_wanted,
    .create = create,
    .files = files,
    .bytes = bytes,
    .signed_as = &of_srf,
    .sign = sign,
    .carry = carry,
    .resume = resume,
    .announce = announce,
    .start = start,
    .interval = interval,
    .observe = observe,
    .finish = finish,
    .destroy = destroy,
};
