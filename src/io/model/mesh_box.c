/* The mesh of `mesh.box`: a stored one, or else the mesher's. */
#include "model/box_request.h"

#include "mesher/mesher.h"
#include "model/stored_mesh.h"

#include <stdlib.h>

/* The stored description takes the config's place, since that may leave things open. */
static status take_stored(const node *box, model *m, mesh *out, error *err) {
  model_meshing *meshing = &m->meshing;
  box_description stored = {0};
  status st = stored_mesh_read(meshing->stored, out, &meshing->padding, &stored, err);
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
  }
}

static status build_box(const node *config, model *m, mesh *out, error *err) {
  const node *box = node_find(node_find(config, "mesh"), "box");
  const bool builds = comm_rank(m->problem.ranks) == 0;
  box_request r;
  status st = box_read_keys(config, m, &r, err);
  if (st == OK) st = box_choose_sides(config, m, &r, err);
  if (st == OK && builds) st = box_describe(&r, m, &m->meshing.description, err);
  if (st == OK) st = model_read_points(config, m, err);
  if (st == OK) note_frequency(&r.box, m->points.band, &m->meshing);
  if (st == OK && m->meshing.stored == NULL) st = box_choose_sizes(config, m, &r, err);
  if (st == OK && builds && m->meshing.stored != NULL) {
    st = take_stored(box, m, out, err);
  } else if (st == OK && builds) {
    r.box.memory = m->memory.room;
    r.box.cell_bytes = model_cell_bytes;
    st = mesh_layered_box(&r.box, out, &m->meshing.padding, err);
    if (st == BAD_INPUT && m->meshing.follows_band)
      node_error(err, box, "%s; with no 'frequency' it is the sources', %.3g Hz", err->message, m->points.band);
    else if (st == BAD_INPUT)
      node_error(err, box, "%s", err->message);
  }
  box_request_free(&r);
  return st;
}

status model_load_box(const node *config, model *m, mesh_slice *out, error *err) {
  const comm *ranks = m->problem.ranks;
  mesh whole = {0};
  const status st = comm_agree(ranks, build_box(config, m, &whole, err), err);
  if (st != OK) {
    mesh_free(&whole);
    return st;
  }
  comm_broadcast(ranks, 0, &m->meshing.padding, sizeof m->meshing.padding);
  return slice_from_whole(ranks, &whole, out, err);
}
