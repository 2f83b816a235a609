#include "greens/greens_file.h"

#include "base/alloc.h"
#include "base/fourier.h"
#include "base/numbers.h"
#include "greens/model_files.h"
#include "hdf5/h5_file.h"

#include <stdlib.h>

enum { BLOCK_VALUES = 1 << 22 }; /* Of a run's, that a rank holds at once. */

/* The mechanisms' filter is applied over a period of at least so many records, at a complex frequency that damps what
 * wraps around by this exponent. */
enum { PADDING = 4 };
static const double DAMPING = 7;

double greens_file_bytes(const model_foci *p) {
  return (double)p->station_count * (double)p->count * GREENS_ROWS * (double)p->clock.samples * sizeof(float);
}

static void describe_rock(const attenuation *a, const focus *p, double row[ROCK_COLUMNS]) {
  material rock = p->rock;
  if (rock.stiffness == NULL && material_attenuates(&rock)) attenuation_relax(a, &rock);
  const double known[ROCK_COLUMNS] = {p->group, rock.rho, rock.lambda, rock.mu, rock.stiffness != NULL};
  for (int c = 0; c < ROCK_COLUMNS; c++) row[c] = p->is_found ? known[c] : NAN;
}

static status add_places(h5_file *f, const char *group, const attenuation *a, const focus *all, int64_t count,
                         error *err) {
  double *numbers = alloc_array(count, ROCK_COLUMNS * sizeof *numbers);
  if (numbers == NULL) return fail_memory(err);
  for (int64_t i = 0; i < count; i++) memcpy(numbers + 3 * i, all[i].position, sizeof all[i].position);
  h5_add_dataset(f, path_in(group, "position").text, h5_table_shape(H5_DOUBLE, count, 3), numbers);
  for (int64_t i = 0; i < count; i++) numbers[i] = all[i].ground;
  h5_add_dataset(f, path_in(group, "ground").text, h5_table_shape(H5_DOUBLE, count, 1), numbers);
  for (int64_t i = 0; i < count; i++) describe_rock(a, &all[i], numbers + ROCK_COLUMNS * i);
  h5_add_dataset(f, path_in(group, "rock").text, h5_table_shape(H5_DOUBLE, count, ROCK_COLUMNS), numbers);
  free(numbers);
  return OK;
}

static status add_names(h5_file *f, const stations *all, error *err) {
  size_t width = 1;
  for (int64_t i = 0; i < all->count; i++)
    width = (size_t)max_int64((int64_t)width, (int64_t)strlen(all->items[i].name));
  char *texts = alloc_array(all->count, width);
  if (texts == NULL) return fail_memory(err);
  for (int64_t i = 0; i < all->count; i++)
    memcpy(texts + (size_t)i * width, all->items[i].name, strlen(all->items[i].name));
  h5_add_texts(f, "/stations/name", all->count, width, texts);
  free(texts);
  return OK;
}

static void add_grid(h5_file *f, const focus_grid *g) {
  static const char *const axes[3] = {"/grid/x", "/grid/y", "/grid/z"};
  for (int d = 0; d < 3; d++) h5_add_dataset(f, axes[d], h5_table_shape(H5_DOUBLE, g->counts[d], 1), g->at[d]);
  h5_add_dataset(f, "/grid/ground", (h5_shape){H5_DOUBLE, 2, {g->ground_counts[1], g->ground_counts[0]}}, g->ground);
}

static status lay_out(h5_file *f, const node *config, const model *basis, error *err) {
  const model_foci *p = basis->sharing.foci;
  const focus_clock *c = &p->clock;
  const uint64_t digest = greens_model_digest(config);
  h5_set(f, "/", "model_digest", (h5_shape){.type = H5_UINT64}, &digest);
  h5_set(f, "/", "box", (h5_shape){H5_DOUBLE, 2, {2, 3}}, &basis->whole.box);
  h5_set_number(f, "/", "frequency", c->frequency);
  h5_set_number(f, "/", "interval", c->interval);
  h5_set_number(f, "/", "duration", c->duration);
  h5_set_number(f, "/", "impulse", GREENS_IMPULSE);
  h5_set_number(f, "/", "center", c->center);
  h5_set_number(f, "/", "sigma", c->sigma);
  h5_add_dataset(f, "/strain", (h5_shape){H5_FLOAT, 4, {p->station_count, p->count, GREENS_ROWS, c->samples}}, NULL);
  if (p->files.count > 0)
    h5_add_dataset(f, "/model_files", h5_table_shape(H5_UINT64, p->files.count, 1), p->files.items);
  if (p->grid.counts[0] > 0) add_grid(f, &p->grid);
  TRY(add_places(f, "/points", &basis->attenuation, p->points, p->count, err));
  TRY(add_places(f, "/stations", &basis->attenuation, p->stations, p->station_count, err));
  return add_names(f, &basis->points.stations, err);
}

/* Turns a run's samples into the file's, a block of foci at a time. */
typedef struct packer {
  const model_foci *foci;
  const attenuation *attenuation;
  int64_t block, period; /* The second is in samples. */
  float *as_run, *packed;
  double *fading, *damping; /* Of each sample. */
  double complex *turns, *lines, *creep[2];
  material creeping; /* The rock that `creep` is for: its factors for the trace and for the deviator, at each line. */
} packer;

static status packer_start(packer *k, error *err) {
  const focus_clock *c = &k->foci->clock;
  k->block = clamp_int64(BLOCK_VALUES / (STRESSES * c->samples), 1, k->foci->count);
  for (k->period = 1; k->period < PADDING * c->samples;) k->period *= 2;
  k->as_run = alloc_array(k->block * STRESSES * c->samples, sizeof(float));
  k->packed = alloc_array(k->block * STRESSES * c->samples, sizeof(float));
  k->fading = alloc_array(2 * c->samples, sizeof *k->fading);
  k->turns = alloc_array(4 * k->period, sizeof *k->turns);
  if (k->as_run == NULL || k->packed == NULL || k->fading == NULL || k->turns == NULL) return fail_memory(err);
  k->damping = k->fading + c->samples;
  k->lines = k->turns + k->period;
  for (int part = 0; part < 2; part++) k->creep[part] = k->turns + (2 + part) * k->period;
  fourier_tabulate(k->turns, k->period);
  const double begins = c->center + c->duration, ends = (double)c->samples * c->interval;
  for (int64_t i = 0; i < c->samples; i++) {
    k->fading[i] = (1 + cos(M_PI * fmax(0, (double)i * c->interval - begins) / (ends - begins))) / 2;
    k->damping[i] = exp(-DAMPING * (double)i / (double)k->period);
  }
  return OK;
}

/* The strain is the stress over the modulus, which attenuation.h gives at any frequency. */
static void find_creep(packer *k, const material *rock) {
  const material *last = &k->creeping;
  if (last->lambda == rock->lambda && last->mu == rock->mu && last->qp == rock->qp && last->qs == rock->qs &&
      last->stiffness == rock->stiffness)
    return;
  k->creeping = *rock;
  const attenuation *a = k->attenuation;
  const relaxation_weights w = attenuation_weights(a, rock);
  const double seconds = (double)k->period * k->foci->clock.interval;
  for (int64_t line = 0; line < k->period; line++) {
    const double cycles = (double)(2 * line < k->period ? line : line - k->period);
    const double complex s = (DAMPING + 2 * M_PI * I * cycles) / seconds;
    double complex bulk = 1, shear = 1;
    for (int l = 0; l < a->mechanisms; l++) {
      bulk -= w.bulk[l] * a->omega[l] / (a->omega[l] + s);
      shear -= w.shear[l] * a->omega[l] / (a->omega[l] + s);
    }
    k->creep[0][line] = 2 * line != k->period ? 1 / bulk : creal(1 / bulk);
    k->creep[1][line] = 2 * line != k->period ? 1 / shear : creal(1 / shear);
  }
}

/* Filters two real records at once, in place. The second may be NULL. */
static void filter(const packer *k, const double complex *factors, float *first, float *second) {
  const int64_t samples = k->foci->clock.samples;
  for (int64_t i = 0; i < k->period; i++)
    k->lines[i] = i < samples ? k->damping[i] * (first[i] + I * (double)(second != NULL ? second[i] : 0)) : 0;
  fourier_transform(k->lines, k->period, k->turns);
  for (int64_t i = 0; i < k->period; i++) k->lines[i] = conj(k->lines[i] * factors[i]);
  fourier_transform(k->lines, k->period, k->turns);
  for (int64_t i = 0; i < samples; i++) {
    const double complex value = conj(k->lines[i]) / ((double)k->period * k->damping[i]);
    first[i] = (float)creal(value);
    if (second != NULL) second[i] = (float)cimag(value);
  }
}

/* `rows` is [STRESSES][sample]. The mean normal strain takes the place of zz meanwhile. */
static void add_creep(packer *k, const material *rock, float *rows) {
  const int64_t samples = k->foci->clock.samples;
  float *xx = rows + SXX * samples, *yy = rows + SYY * samples, *zz = rows + SZZ * samples;
  find_creep(k, rock);
  for (int64_t i = 0; i < samples; i++) {
    zz[i] = (xx[i] + yy[i] + zz[i]) / 3;
    xx[i] -= zz[i];
    yy[i] -= zz[i];
  }
  filter(k, k->creep[0], zz, NULL);
  filter(k, k->creep[1], xx, yy);
  filter(k, k->creep[1], rows + SXY * samples, rows + SYZ * samples);
  filter(k, k->creep[1], rows + SXZ * samples, NULL);
  for (int64_t i = 0; i < samples; i++) {
    const float mean = zz[i];
    zz[i] = mean - xx[i] - yy[i];
    xx[i] += mean;
    yy[i] += mean;
  }
}

static void pack_block(packer *k, id_run block) {
  const int64_t samples = k->foci->clock.samples, rows = block.count * STRESSES;
  for (int64_t i = 0; i < samples; i++) {
    for (int64_t row = 0; row < rows; row++)
      k->packed[row * samples + i] = (float)(k->fading[i] * k->as_run[i * rows + row]);
  }
  for (int64_t n = 0; n < block.count; n++) {
    const focus *p = &k->foci->points[block.first + n];
    if (p->is_found && material_attenuates(&p->rock)) add_creep(k, &p->rock, k->packed + n * STRESSES * samples);
  }
}

static status pack_run(packer *k, const char *folder, int64_t run, h5_file *to, error *err) {
  const int64_t samples = k->foci->clock.samples;
  const id_run own = runs_even(h5_ranks(to), k->foci->count);
  const file_path path = path_in(folder, GREENS_RUN_FILE);
  h5_file *from = NULL;
  status st = h5_open(NULL, path.text, false, &from, err);
  const h5_shape shape = st == OK ? h5_shape_of(from, "/strain") : (h5_shape){0};
  if (shape.axes != 3 || shape.type != H5_FLOAT || shape.size[0] != samples || shape.size[1] != k->foci->count ||
      shape.size[2] != STRESSES)
    st = fail_at(err, FAILED, path.text, 0, "is missing or damaged; remove its folder, and add --restart");
  for (int64_t done = 0; done < own.count && st == OK; done += k->block) {
    const id_run block = {own.first + done, min_int64(k->block, own.count - done)};
    h5_read(from, "/strain", 2, (int64_t[]){0, block.first}, (int64_t[]){samples, block.count}, k->as_run);
    st = h5_own_failure(from, err);
    pack_block(k, block);
    h5_write(to, "/strain", 3, (int64_t[]){run / 3, block.first, run % 3 * STRESSES},
             (int64_t[]){1, block.count, STRESSES}, k->packed);
  }
  h5_close(from);
  return st;
}

static status pack(const model *basis, greens_runs runs, h5_file *to, error *err) {
  packer k = {.foci = basis->sharing.foci, .attenuation = &basis->attenuation};
  status st = packer_start(&k, err);
  for (int64_t run = 0; run < 3 * k.foci->station_count && st == OK; run++)
    st = pack_run(&k, runs.folder(runs.context, run).text, run, to, err);
  free(k.as_run);
  free(k.packed);
  free(k.fading);
  free(k.turns);
  return st;
}

status greens_file_write(const comm *ranks, const node *config, const model *basis, greens_runs runs,
                         const char *directory, error *err) {
  h5_file *f = NULL;
  status st =
      h5_create_result(ranks, directory, GREENS_FILE, GREENS_VERSION, greens_file_bytes(basis->sharing.foci), &f, err);
  if (st == OK) st = comm_agree(ranks, lay_out(f, config, basis, err), err);
  if (st == OK) st = h5_reserve(f, err);
  if (st == OK) st = comm_agree(ranks, pack(basis, runs, f, err), err);
  if (st == OK) st = h5_sync(f, err);
  if (st == OK) st = h5_publish(f, err);
  h5_close(f);
  return st;
}
