#include "checkpoint/fingerprint.h"

#include "base/hash.h"
#include "physics/attenuation.h"
#include "physics/material.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { STIFFNESS_CONSTANTS = 36, PULSE_SAMPLES = 16 };

enum { PART_MESH, PART_MATERIALS, PART_INITIAL, PART_SOURCES, PART_PULSES, PART_RECEIVERS, MODEL_PARTS };

static const fingerprint_part model_parts[MODEL_PARTS] = {
    [PART_MESH] = {"of_mesh", "another mesh, or other boundaries", false},
    [PART_MATERIALS] = {"of_materials", "other materials or attenuation", false},
    [PART_INITIAL] = {"of_initial", "another initial field", false},
    [PART_SOURCES] = {"of_sources", "other sources, or another origin time", false},
    [PART_PULSES] = {"of_pulses", "other sources, or other time functions", true}, /* What the last leaves out. */
    [PART_RECEIVERS] = {"of_receivers", "other receivers", false}};

void fingerprint_add(fingerprint *f, const comm *ranks, const fingerprint_part *part, signature own) {
  int i = 0;
  while (i < f->count && strcmp(f->parts[i].attribute, part->attribute) != 0) i++;
  assert(i < MAX_FINGERPRINT_PARTS);
  if (i == f->count) f->parts[f->count++] = *part;
  signature_gather(ranks, &own);
  for (int w = 0; w < SIGNATURE_WORDS; w++) f->of[i].words[w] += own.words[w];
}

static void sign_place(signer *s, const model *m, const double position[3]) {
  for (int d = 0; d < 3; d++) sign_number(s, position[d] / bounds_longest_side(&m->whole.box));
}

static void sign_cell(signer s, const model *m, local_index cell) {
  for (int v = 0; v < CELL_FACES; v++) {
    sign_place(&s, m, m->mesh.vertices[m->mesh.cells[cell][v]]);
    sign_word(&s, m->mesh.boundary[cell][v]);
  }
}

/* A material's moduli at the reference frequency, which do not depend on how Q is fitted. */
typedef struct given_moduli {
  material of;
  int count;
  double values[STIFFNESS_CONSTANTS];
} given_moduli;

static given_moduli moduli_of(const attenuation *a, material m) {
  given_moduli out = {.of = m, .count = m.stiffness != NULL ? STIFFNESS_CONSTANTS : 2};
  if (m.stiffness == NULL) {
    attenuation_relax(a, &m);
    out.values[0] = m.lambda;
    out.values[1] = m.mu;
    return out;
  }
  const double stiffening = m.qp > 0 ? attenuation_stiffening(a, m.qp) : 1;
  for (int i = 0; i < STIFFNESS_CONSTANTS; i++) out.values[i] = m.stiffness[i] / stiffening;
  return out;
}

static bool has_same_moduli(const material *a, const material *b) {
  return a->lambda == b->lambda && a->mu == b->mu && a->qp == b->qp && a->qs == b->qs && a->stiffness == b->stiffness;
}

/* `last` saves a fit for each cell of a uniform material. */
static void sign_material(signer s, const attenuation *a, const material *m, given_moduli *last) {
  if (last->count == 0 || !has_same_moduli(&last->of, m)) *last = moduli_of(a, *m);
  sign_word(&s, !material_is_fluid(m));
  sign_size(&s, m->rho);
  sign_size(&s, m->qp);
  sign_size(&s, m->qs);
  sign_vector(&s, last->values, last->count);
}

static void sign_attenuation(signer s, const attenuation *a) {
  if (a->mechanisms == 0) return;
  sign_word(&s, a->mechanisms);
  sign_size(&s, a->band[0]);
  sign_size(&s, a->band[1]);
  sign_size(&s, a->reference_frequency);
}

/* A formula is known by its parameters, whatever its tails are cut to, and a table by samples. */
static void sign_pulse(signer *s, const time_function *f) {
  static const char *const names[] = {[TIME_GAUSSIAN] = "gaussian", [TIME_RICKER] = "ricker", [TIME_BRUNE] = "brune",
                                      [TIME_TRIANGLE] = "triangle", [TIME_YOFFE] = "yoffe",   [TIME_TABLE] = "table"};
  sign_text(s, names[f->kind]);
  if (f->kind != TIME_TABLE) {
    sign_vector(s, (double[]){f->center, f->sigma, f->kind == TIME_YOFFE ? f->rise : 0}, 3);
    return;
  }
  const double span[2] = {time_function_start(f), time_function_end(f)};
  double released[PULSE_SAMPLES];
  for (int i = 0; i < PULSE_SAMPLES; i++)
    released[i] = time_function_released(f, span[0] + (span[1] - span[0]) * (i + 1) / PULSE_SAMPLES);
  sign_vector(s, span, 2);
  sign_vector(s, released, PULSE_SAMPLES);
}

static void sign_source(signer s, const model *m, const point_source *source) {
  double position[3];
  mesh_cell_position(&m->mesh, source->place.cell, source->place.barycentric, position);
  sign_place(&s, m, position);
  sign_vector(&s, source->moment, 6);
  sign_vector(&s, source->force, 3);
  sign_pulse(&s, &source->time_function);
}

enum { KNOT_RATE, KNOT_RELEASED, KNOT_TIME, KNOT_VALUES };

/* A whole table in a few numbers: the sums of its knots' values and times, with random signs. Each is scaled so that it
 * moves by the root mean square of a change, as a share of the largest value. */
typedef struct table_digest {
  const time_table *of;
  double peak; /* Of the rate. */
  double sums[KNOT_VALUES][SIGNATURE_SUMS];
} table_digest;

static table_digest digest_of(const time_table *t) {
  table_digest out = {.of = t};
  double largest[KNOT_VALUES] = {0};
  for (int64_t i = 0; i < t->count; i++) {
    const double since_first = t->times != NULL ? t->times[i] - t->first : (double)i * t->step;
    const double values[KNOT_VALUES] = {t->knots[i].rate, t->knots[i].released, since_first};
    const uint64_t signs = hash_word(hash_word(HASH_START, (uint64_t)i), HASH_START);
    for (int v = 0; v < KNOT_VALUES; v++) {
      if (fabs(values[v]) > largest[v]) largest[v] = fabs(values[v]);
      for (int k = 0; k < SIGNATURE_SUMS; k++) out.sums[v][k] += values[v] * ((double)(2 * (signs >> k & 1)) - 1);
    }
  }
  for (int v = 0; v < KNOT_VALUES; v++) {
    for (int k = 0; k < SIGNATURE_SUMS && largest[v] > 0; k++) out.sums[v][k] /= largest[v] * sqrt((double)t->count);
  }
  out.peak = largest[KNOT_RATE];
  return out;
}

/* `last` saves the sums for each source that shares a table. */
static void sign_details(signer s, const model *m, const point_source *source, table_digest *last) {
  const time_function *f = &source->time_function;
  sign_word(&s, !material_is_fluid(&m->problem.materials[source->place.cell]));
  if (f->kind != TIME_TABLE) {
    sign_size(&s, f->sigma);
    return;
  }
  if (last->of == NULL || last->of != f->table) *last = digest_of(f->table);
  sign_word(&s, f->table->count);
  sign_size(&s, f->table->step);
  for (int v = 0; v < KNOT_VALUES; v++) {
    for (int k = 0; k < SIGNATURE_SUMS; k++) sign_number(&s, last->sums[v][k]);
  }
  sign_size(&s, last->peak);
}

static void sign_clock(signer s, const model_event *event, const model_clock *clock) {
  if (!isnan(event->origin_time)) sign_word(&s, llround(1e3 * event->origin_time));
  if (clock->lead > 0) sign_size(&s, clock->lead);
}

static void sign_receiver(signer s, const model *m, const station *receiver) {
  sign_text(&s, receiver->name);
  sign_word(&s, receiver->in_fluid);
  sign_place(&s, m, receiver->position);
}

static void sign_initial(signer s, const model *m, const exact_solution *e) {
  sign_vector(&s, &e->pulse.pressure, 1);
  if (e->pulse.pressure != 0) {
    sign_place(&s, m, e->pulse.center);
    sign_size(&s, e->pulse.sigma);
  }
  for (const exact_wave *w = e->waves; w < e->waves + e->wave_count; w++) {
    sign_word(&s, w->kind);
    sign_vector(&s, w->wave_vector, 3);
    sign_vector(&s, &w->amplitude, 1);
    sign_number(&s, w->phase);
  }
}

/* A cell of the highest order that starts at once signs as in a checkpoint that has neither orders nor starts. */
void fingerprint_add_steps(signature *steps, global_id cell, cell_steps own, int64_t highest_order) {
  signer s = signer_of(steps, cell);
  sign_word(&s, own.cluster + (highest_order - own.order) * (1 << 8) + (int64_t)own.start * (1 << 16));
}

signature fingerprint_of_clusters(const model *m) {
  signature out = {0};
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
    fingerprint_add_steps(&out, mesh_cell_id(&m->mesh, cell), model_cell_steps(m, cell), m->problem.order);
  signature_gather(m->problem.ranks, &out);
  return out;
}

static void sign_cells(signature of[MODEL_PARTS], const model *m) {
  const problem *p = &m->problem;
  given_moduli last = {0};
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    const global_id id = mesh_cell_id(&m->mesh, cell);
    sign_cell(signer_of(&of[PART_MESH], id), m, cell);
    sign_material(signer_of(&of[PART_MATERIALS], id), &m->attenuation, &p->materials[cell], &last);
  }
}

static void sign_common(signature of[MODEL_PARTS], const model *m) {
  signer extent = signer_of(&of[PART_MESH], SIGNER_COMMON);
  sign_size(&extent, bounds_longest_side(&m->whole.box));
  sign_attenuation(signer_of(&of[PART_MATERIALS], SIGNER_COMMON), &m->attenuation);
  sign_clock(signer_of(&of[PART_SOURCES], SIGNER_COMMON), &m->points.event, &m->clock);
  if (m->physics.initial != NULL) sign_initial(signer_of(&of[PART_INITIAL], SIGNER_COMMON), m, m->physics.initial);
}

static void sign_points(signature of[MODEL_PARTS], const model *m) {
  const model_points *points = &m->points;
  table_digest last = {0};
  for (int64_t i = 0; i < points->source_count; i++) {
    sign_source(signer_of(&of[PART_SOURCES], points->indices[i]), m, &points->sources[i]);
    sign_details(signer_of(&of[PART_PULSES], points->indices[i]), m, &points->sources[i], &last);
  }
  for (int64_t i = 0; i < points->stations.count; i++) {
    const station *s = &points->stations.items[i];
    sign_receiver(signer_of(&of[PART_RECEIVERS], s->index), m, s);
  }
}

static void add_term(fingerprint *f, const model *m, const term_reader *reader, const double *numbers) {
  signature own = {0};
  const int64_t width = 1 + reader->further_numbers;
  const bool signs = numbers != NULL || reader->signs_zeros;
  for (local_index cell = 0; cell < m->mesh.cell_count && signs; cell++) {
    signer s = signer_of(&own, mesh_cell_id(&m->mesh, cell));
    sign_number(&s, numbers != NULL ? log1p(numbers[cell * width]) : 0);
    for (int n = 1; n < width && numbers != NULL; n++) sign_number(&s, asinh(numbers[cell * width + n]));
  }
  fingerprint_add(f, m->problem.ranks, &(fingerprint_part){reader->attribute, reader->difference, false}, own);
}

static void sign_side(signer s, const face_group *g, int64_t face, int which_side) {
  sign_text(&s, g->law);
  sign_word(&s, which_side);
  for (const face_array *a = g->arrays; a < g->arrays + g->array_count; a++) {
    if (a->is_given) sign_vector(&s, a->values + face * a->size, a->size);
  }
}

static void add_faces(fingerprint *f, const model *m) {
  static const fingerprint_part of_faces = {"of_faces", "other faults, or another sea surface", false};
  signature own = {0};
  for (int n = 0; n < m->problem.face_group_count; n++) {
    const face_group *g = m->problem.face_groups[n];
    for (int64_t i = 0; i < 2 * g->count; i++) {
      const local_index side = g->sides[i / 2][i % 2];
      if (side == NO_SIDE || side / CELL_FACES >= m->mesh.cell_count) continue;
      const global_id id = CELL_FACES * mesh_cell_id(&m->mesh, side / CELL_FACES) + side % CELL_FACES;
      sign_side(signer_of(&own, id), g, i / 2, (int)(i % 2));
    }
  }
  fingerprint_add(f, m->problem.ranks, &of_faces, own);
}

fingerprint fingerprint_of_model(const model *m) {
  const comm *ranks = m->problem.ranks;
  signature own[MODEL_PARTS] = {0};
  sign_cells(own, m);
  sign_points(own, m);
  if (comm_rank(ranks) == 0) sign_common(own, m);
  fingerprint out = {0};
  for (int part = 0; part < MODEL_PARTS; part++) fingerprint_add(&out, ranks, &model_parts[part], own[part]);
  for (int n = 0; term_readers[n] != NULL; n++) add_term(&out, m, term_readers[n], m->physics.terms[n].numbers);
  add_faces(&out, m);
  return out;
}
