/* Each fingerprint is a sum over items of a hash that includes the item's global id, so their order does not matter. */
#include "results/fingerprint.h"

#include "base/hash.h"

#include <math.h>

enum { STIFFNESS_CONSTANTS = 36, PULSE_SAMPLES = 16 };

static uint64_t start_of(int64_t id) { return hash_word(HASH_START, (uint64_t)id); }

static uint64_t with_number(uint64_t hash, double value) {
  const float rounded = (float)value + 0.0F;
  uint32_t bits = 0;
  memcpy(&bits, &rounded, sizeof bits);
  return hash_word(hash, bits);
}

/* Each counts to seven digits of the largest, so that what is 0 but for rounding is 0. */
static uint64_t with_numbers(uint64_t hash, const double *values, int count) {
  double largest = 0;
  for (int i = 0; i < count; i++) largest = fmax(largest, fabs(values[i]));
  for (int i = 0; i < count && largest > 0; i++) hash = with_number(hash, round(0x1p23 * values[i] / largest));
  return with_number(hash, largest);
}

static uint64_t with_place(uint64_t hash, const model *m, const double position[3]) {
  const double *low = m->whole.box.low;
  return with_numbers(hash, (double[]){position[0] - low[0], position[1] - low[1], position[2] - low[2]}, 3);
}

static uint64_t of_cell(const model *m, local_index cell, uint64_t hash) {
  for (int v = 0; v < CELL_FACES; v++)
    hash = hash_word(with_place(hash, m, m->mesh.vertices[m->mesh.cells[cell][v]]), m->mesh.boundary[cell][v]);
  return hash;
}

static uint64_t of_material(const problem *p, const material *own, uint64_t hash) {
  hash = with_numbers(with_number(hash, own->rho), (double[]){own->lambda, own->mu}, 2);
  if (own->stiffness != NULL) hash = with_numbers(hash, own->stiffness, STIFFNESS_CONSTANTS);
  if (own->qp == 0 && own->qs == 0) return hash;
  hash = with_number(with_number(hash, own->qp), own->qs);
  for (int l = 0; l < p->attenuation.mechanisms; l++) hash = with_number(hash, p->attenuation.omega[l]);
  return hash;
}

static uint64_t of_source(const model *m, const point_source *s, uint64_t hash) {
  double position[3], span[2] = {time_function_start(&s->time_function), time_function_end(&s->time_function)};
  mesh_cell_position(&m->mesh, s->place.cell, s->place.barycentric, position);
  hash = with_numbers(with_numbers(with_place(hash, m, position), s->moment, 6), s->force, 3);
  double released[PULSE_SAMPLES];
  for (int i = 0; i < PULSE_SAMPLES; i++)
    released[i] = time_function_released(&s->time_function, span[0] + (span[1] - span[0]) * (i + 1) / PULSE_SAMPLES);
  return with_numbers(with_numbers(hash, span, 2), released, PULSE_SAMPLES);
}

static uint64_t of_initial(const model *m, const exact_solution *e) {
  const exact_pulse *pulse = &e->pulse;
  uint64_t hash = HASH_START;
  if (pulse->pressure != 0)
    hash = with_number(with_number(with_place(hash, m, pulse->center), pulse->sigma), pulse->pressure);
  for (const exact_wave *w = e->waves; w < e->waves + e->wave_count; w++)
    hash = with_number(with_number(with_numbers(hash_word(hash, w->kind), w->wave_vector, 3), w->amplitude), w->phase);
  return hash;
}

static uint64_t of_recording(const model *m, const recording *what) {
  uint64_t hash = with_number(HASH_START, m->problem.sample_interval);
  for (record_format f = 0; f < FORMATS; f++) hash = what->has_format[f] ? hash_word(hash, f) : hash;
  for (int c = 0; c < what->width; c++) hash = hash_text(hash, column_names[what->columns[c]]);
  return m->whole.receivers > 0 ? hash : 0;
}

int64_t fingerprint_sum(const comm *ranks, uint64_t own) {
  int64_t halves[2] = {(int64_t)(own >> 32), (int64_t)(own & UINT32_MAX)};
  comm_reduce_integers(ranks, COMM_SUM, halves, 2);
  return (int64_t)(((uint64_t)halves[0] << 32) + (uint64_t)halves[1]);
}

fingerprint fingerprint_of(const model *m, const recording *what) {
  const problem *p = &m->problem;
  uint64_t own[MODEL_PARTS] = {0};
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    const uint64_t start = start_of(mesh_cell_id(&m->mesh, cell));
    own[PART_MESH] += of_cell(m, cell, start);
    own[PART_MATERIALS] += of_material(p, &p->materials[cell], start);
    own[PART_CLUSTERS] += hash_word(start, m->clusters.of_cell[cell]);
    if (p->damping != NULL && p->damping[cell] > 0) own[PART_SPONGE] += with_number(start, p->damping[cell]);
  }
  for (int64_t i = 0; i < p->source_count; i++)
    own[PART_SOURCES] += of_source(m, &p->sources[i], start_of(m->points.indices[i]));
  for (int64_t i = 0; i < p->receiver_count; i++) {
    const station *s = &m->points.stations.items[i];
    own[PART_RECEIVERS] += hash_word(with_place(hash_text(start_of(s->index), s->name), m, s->position), s->in_fluid);
  }
  if (comm_rank(p->ranks) == 0) {
    own[PART_MESH] += with_numbers(HASH_START, m->whole.box.low, 3);
    own[PART_INITIAL] = m->physics.initial != NULL ? of_initial(m, m->physics.initial) : 0;
    own[PART_RECORDING] = of_recording(m, what);
  }
  fingerprint out;
  for (int part = 0; part < MODEL_PARTS; part++) out.of[part] = fingerprint_sum(p->ranks, own[part]);
  return out;
}

int64_t fingerprint_of_fields(const problem *p) {
  uint64_t own = 0;
  for (const survey *s = p->surveys; s != p->surveys + p->survey_count; s++) {
    uint64_t hash = hash_word(with_number(start_of(s->pattern_count), s->interval), (uint64_t)s->points);
    for (int c = 0; c < s->column_count; c++) hash = with_numbers(hash, s->columns[c], UNKNOWNS);
    for (int64_t i = 0; i < s->cell_count; i++)
      own += hash_word(hash,
                       (uint64_t)(CELL_FACES * mesh_cell_id(p->mesh, s->cells[i]) + (s->pattern ? s->pattern[i] : 0)));
  }
  for (int64_t i = 0; i < p->watched_count; i++)
    own += start_of(CELL_FACES * mesh_cell_id(p->mesh, p->watched[i] / CELL_FACES) + p->watched[i] % CELL_FACES);
  return fingerprint_sum(p->ranks, own);
}
