/* The mesh of `mesh.box`: a stored one, or else the mesher's. */
#include "setup/box_request.h"

#include "mesh/build.h"
#include "mesher/fault.h"
#include "mesher/mesher.h"
#include "setup/stored_mesh.h"

#include <stdlib.h>
#include <string.h>

/* The stored description takes the config's place, since that may leave things open. */
static status take_stored(const comm *ranks, const node *box, model *m, mesh *out, error *err) {
  model_meshing *meshing = &m->meshing;
  box_description stored = {0};
  status st = stored_mesh_read(ranks, meshing->stored, out, &meshing->padding, &stored, err);
  if (st == BAD_INPUT) {
    st = fail_at(err, st, meshing->stored, 0, "the file is damaged: %s; put back a good copy%s", err->message,
                 meshing->is_resumed ? ", or run without --restart to start again" : "");
  } else if (st == OK && !box_descriptions_agree(&stored, &meshing->description)) {
    st = meshing->is_resumed
             ? fail_at(err, BAD_INPUT, meshing->stored, 0,
                       "it is from a run with another mesh, or other boundaries; give the input of that run (its "
                       "config is in as_run/config.yaml), or run without --restart to start again")
             : refuse(err, box,
                      "%.400s is for another mesh; give the box and the boundaries of its run, which are in that "
                      "run's as_run/config.yaml",
                      meshing->stored);
  }
  free(meshing->description.numbers);
  meshing->description = stored;
  return st;
}

static void note_frequency(const layered_box *b, double band, model_meshing *meshing) {
  for (const box_layer *layer = b->layers; layer < b->layers + b->layer_count; layer++) {
    const bool follows_band = layer->cells.size == 0 && layer->cells.frequency == 0;
    const double frequency = follows_band ? band : layer->cells.frequency;
    meshing->follows_band |= follows_band;
    if (frequency > 0 && (meshing->frequency == 0 || frequency < meshing->frequency)) meshing->frequency = frequency;
    meshing->highest_frequency = fmax(meshing->highest_frequency, frequency);
    meshing->has_sizes |= layer->cells.size > 0;
  }
  for (const box_region *r = b->regions; r < b->regions + b->region_count; r++) {
    meshing->highest_frequency = fmax(meshing->highest_frequency, r->cells.frequency);
    meshing->has_sizes |= r->cells.size > 0;
  }
}

static void note_fault(const box_fault *f, model_meshing *meshing) {
  const fault_frame axes = fault_frame_of(f);
  meshing->fault_tag = boundary_fault_tag(f->kind);
  memcpy(meshing->fault_normal, axes.normal, sizeof axes.normal);
}

static status read_request(const node *config, model *m, box_request *r, error *err) {
  TRY(box_read_keys(config, m, r, err));
  if (box_has_fault(&r->box)) note_fault(&r->box.fault, &m->meshing);
  TRY(box_choose_sides(config, m, r, err));
  TRY(box_describe(r, m, &m->meshing.description, err));
  TRY(model_read_points(config, m, err));
  note_frequency(&r->box, m->points.band, &m->meshing);
  return m->meshing.stored == NULL ? box_choose_sizes(config, m, r, err) : OK;
}

static status place_refusal(const node *box, const model *m, status st, error *err) {
  if (st == BAD_INPUT && m->meshing.follows_band)
    node_error(err, box, "%s; with no 'frequency' it is the sources', %.3g Hz", err->message, m->points.band);
  else if (st == BAD_INPUT)
    node_error(err, box, "%s", err->message);
  return st;
}

/* Collective over the box's ranks. Without any, the rows come connected. */
static status make_rows(const node *box, layered_box *b, model *m, mesh *out, error *err) {
  if (m->meshing.stored != NULL) return comm_agree(b->ranks, take_stored(b->ranks, box, m, out, err), err);
  b->memory = m->memory.room;
  b->cell_bytes = model_cell_bytes;
  box_give_notice(m, b);
  const status st = b->ranks != NULL ? mesher_rows(b, out, &m->meshing.padding, err)
                                     : mesh_layered_box(b, out, &m->meshing.padding, err);
  return place_refusal(box, m, st, err);
}

static bool is_periodic(const layered_box *b) {
  bool found = false;
  for (int side = 0; side < BOX_SIDES; side++) found |= b->sides[side] == BOUNDARY_PERIODIC;
  return found;
}

static status load_whole(const node *box, layered_box *b, model *m, mesh_slice *out, error *err) {
  const comm *ranks = m->problem.ranks;
  mesh whole = {0};
  status st = comm_agree(ranks, comm_rank(ranks) == 0 ? make_rows(box, b, m, &whole, err) : OK, err);
  if (st == BAD_INPUT && is_periodic(b) && strstr(err->message, BOX_OR_MORE_RANKS) != NULL)
    st = fail(err, st, "%s; but one rank must hold all of a periodic box", err->message);
  if (st == OK) comm_broadcast(ranks, 0, &m->meshing.padding, sizeof m->meshing.padding);
  m->meshing.vertex_total = whole.vertex_count;
  if (st == OK) st = slice_from_whole(ranks, &whole, out, err);
  mesh_free(&whole);
  return st;
}

static status load_rows(const node *box, layered_box *b, model *m, mesh_slice *out, error *err) {
  const comm *ranks = m->problem.ranks;
  b->ranks = ranks;
  model_meshing *meshing = &m->meshing;
  TRY(make_rows(box, b, m, &meshing->rows, err));
  mesh_sort_rows(&meshing->rows);
  TRY(place_refusal(box, m, slice_connect(ranks, &meshing->rows, out, err), err));
  global_id *starts = NULL;
  const status st = runs_measure(ranks, meshing->rows.vertex_count, &starts, err);
  if (st == OK) {
    meshing->first_cell = out->starts[comm_rank(ranks)];
    meshing->first_vertex = starts[comm_rank(ranks)];
    meshing->vertex_total = starts[comm_size(ranks)];
  }
  free(starts);
  return st;
}

status model_load_box(const node *config, model *m, mesh_slice *out, error *err) {
  const comm *ranks = m->problem.ranks;
  const node *box = node_find(node_find(config, "mesh"), "box");
  box_request r;
  status st = comm_agree(ranks, read_request(config, m, &r, err), err);
  const bool is_whole = comm_size(ranks) == 1 || is_periodic(&r.box);
  const bool may_be_sampled = m->meshing.planned_parts > 0 && m->meshing.stored == NULL && m->materials.path == NULL;
  if (st == OK && may_be_sampled && !is_periodic(&r.box)) st = place_refusal(box, m, box_stand_in(m, &r, err), err);
  if (st == OK) st = is_whole ? load_whole(box, &r.box, m, out, err) : load_rows(box, &r.box, m, out, err);
  box_request_free(&r);
  return st;
}
