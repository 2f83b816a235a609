/* fibres.h5: the strain along fibres, as a group for each. It is made from the finished seismograms. */
#include "base/alloc.h"
#include "hdf5/h5_file.h"
#include "observers/observer.h"
#include "plan/coverage.h"
#include "seismograms/fibre.h"
#include "text/path.h"

#include <stdlib.h>
#include <string.h>

#define FIBRES_FILE "fibres.h5"

enum { FIBRES_FORMAT_VERSION = 1 };

/* With so many receivers in a wavelength, a channel is right to 0.6%. */
static const double NODES_PER_WAVELENGTH = 8;

typedef struct fibres {
  const model *model;
  const char *directory;
  recording recording;
  int64_t count;
  fibre *items;
} fibres;

static status check_nodes(const node *keys, const fibre *f, error *err) {
  if (f->count < 3) {
    return refuse(err, keys,
                  "needs three or more receivers named %.200s_1 and so on; add a line of this name under "
                  "receivers.lines",
                  f->name);
  }
  for (int64_t i = 0; i < f->count; i++) {
    if (f->nodes[i].in_fluid)
      return refuse(err, keys, "'%s' is in a fluid; lay the fibre in or on the ground", f->nodes[i].name);
    if (i > 0 && f->distances[i] == f->distances[i - 1])
      return refuse(err, keys, "'%s' is where the receiver before it is; remove one", f->nodes[i].name);
  }
  if (f->channels > 0) return OK;
  return refuse(err, node_find(keys, "gauge_length"),
                "fits around no receiver of a fibre that is %.6g m long; shorten it", f->distances[f->count - 1]);
}

/* Collective. The shortest that the mesh resolves at the fibre, or that the sources make. */
static double shortest_wavelength(const model *m, const fibre *f) {
  const double band = m->faults.count == 0 && m->whole.sources > 0 ? m->points.summed_band : INFINITY;
  double least = INFINITY;
  for (int64_t i = 0; i < m->points.stations.count; i++) {
    if (!fibre_has(f->name, m->points.stations.items[i].name)) continue;
    const local_index cell = m->receivers.points[i].cell;
    least = fmin(least, material_vs(&m->problem.materials[cell]) / fmin(band, coverage_of_cell(m, cell)));
  }
  return comm_reduce_real(m->problem.ranks, COMM_MIN, least);
}

static void check_spacing(const node *keys, const fibre *f, model *m) {
  const double enough = shortest_wavelength(m, f) / NODES_PER_WAVELENGTH;
  double widest = 0;
  for (int64_t i = 1; i < f->count; i++) widest = fmax(widest, f->distances[i] - f->distances[i - 1]);
  if (widest <= enough || f->gauge_length <= enough) return;
  warn_with(&m->warnings, node_error, keys,
            "its receivers are up to %.3g m apart, which misses short waves within a gauge; put them %.3g m apart or "
            "less",
            widest, enough);
}

static status create(void *self, const observer_setup *setup, error *err) {
  fibres *own = self;
  model *m = setup->model;
  *own = (fibres){m, setup->directory, .items = alloc_array(setup->keys->count, sizeof *own->items)};
  TRY(comm_agree(m->problem.ranks, own->items != NULL ? OK : fail_memory(err), err));
  TRY(recording_read(setup->config, &own->recording, err));
  if (setup->keys->count == 0) return refuse(err, setup->keys, "is empty; name a line of receivers, or remove the key");
  if (!own->recording.has_quantity[QUANTITY_STRAIN])
    return refuse(err, setup->keys, "these are made from the records; add strain to output.seismograms.quantities");
  for (const node *keys = setup->keys->first; keys != NULL; keys = keys->next) {
    fibre *f = &own->items[own->count++];
    *f = (fibre){.name = keys->key, .gauge_length = config_number(keys, "gauge_length")};
    if (f->name[0] == '\0') return refuse(err, keys, "has no name; give that of a line of receivers");
    TRY(fibre_find(m, f, err));
    TRY(check_nodes(keys, f, err));
    check_spacing(keys, f, m);
  }
  return OK;
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, FIBRES_FILE);
}

static double bytes(const void *self, double share_left) {
  enum { GROUP_BYTES = 8192, PLACE_NUMBERS = 4 };
  (void)share_left;
  const fibres *own = self;
  const double samples = (double)model_sample_count(own->model);
  double all = 0;
  for (const fibre *f = own->items; f < own->items + own->count; f++) {
    const double numbers = ((double)f->channels + 1) * (samples + PLACE_NUMBERS);
    all += GROUP_BYTES + numbers * sizeof(double) + (double)f->channels * sizeof f->nodes->name;
  }
  return all;
}

static file_path dataset_of(const fibre *f, const char *name) { return path_in(f->name, name); }

static void add_dataset(h5_file *file, const fibre *f, const char *name, h5_shape shape, const char *units,
                        const double *values) {
  h5_add_dataset(file, dataset_of(f, name).text, shape, values);
  h5_set_text(file, dataset_of(f, name).text, "units", units);
}

static status lay_out(const model *m, const fibre *f, h5_file *file, error *err) {
  const int64_t samples = model_sample_count(m);
  const station_row *centres = f->nodes + f->first_channel;
  double *times = alloc_array(samples, sizeof *times);
  double(*positions)[3] = alloc_array(f->channels, sizeof *positions);
  char(*names)[sizeof centres->name] = alloc_array(f->channels, sizeof *names);
  const status st = times != NULL && positions != NULL && names != NULL ? OK : fail_memory(err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < samples; i++) times[i] = model_sample_time(m, i);
  for (int64_t i = 0; i < f->channels; i++) {
    memcpy(positions[i], centres[i].position, sizeof *positions);
    memcpy(names[i], centres[i].name, sizeof *names);
  }
  add_dataset(file, f, "strain", (h5_shape){H5_DOUBLE, 2, {f->channels, samples}}, "1", NULL);
  add_dataset(file, f, "time", h5_table_shape(H5_DOUBLE, samples, 1), "s", times);
  add_dataset(file, f, "distance", h5_table_shape(H5_DOUBLE, f->channels, 1), "m", f->distances + f->first_channel);
  add_dataset(file, f, "position", h5_table_shape(H5_DOUBLE, f->channels, 3), "m", positions[0]);
  h5_add_texts(file, dataset_of(f, "name").text, f->channels, sizeof *names, names[0]);
  h5_set_number(file, f->name, "gauge_length", f->gauge_length);
done:
  free(times);
  free(positions);
  free(names);
  return st;
}

typedef struct strain_dataset {
  h5_file *file;
  file_path name;
} strain_dataset;

static void write_channel(void *context, int64_t channel, const double *strain) {
  const strain_dataset *to = context;
  h5_write(to->file, to->name.text, 1, &channel, &(int64_t){1}, strain);
}

/* Each rank takes a stretch of every fibre. */
static status write_channels(const fibres *own, h5_file *file, error *err) {
  const int rank = comm_rank(own->model->problem.ranks);
  const int size = comm_size(own->model->problem.ranks);
  traces *records = NULL;
  status st = traces_open_recorded(own->directory, &own->recording, &records, err);
  for (const fibre *f = own->items; f < own->items + own->count && st == OK; f++) {
    strain_dataset to = {file, dataset_of(f, "strain")};
    st = fibre_measure(f, records, model_sample_count(own->model), f->channels * rank / size,
                       f->channels * (rank + 1) / size, write_channel, &to, err);
  }
  traces_close(records);
  return st == OK ? OK : FAILED;
}

static status fill_file(const fibres *own, h5_file *file, error *err) {
  const comm *ranks = own->model->problem.ranks;
  for (const fibre *f = own->items; f < own->items + own->count; f++)
    TRY(comm_agree(ranks, lay_out(own->model, f, file, err), err));
  TRY(h5_reserve(file, err));
  TRY(comm_agree(ranks, write_channels(own, file, err), err));
  return h5_publish(file, err);
}

static status finish(void *self, run_end *end, error *err) {
  const fibres *own = self;
  if (!end->is_complete) return OK;
  h5_file *file = NULL;
  status st = h5_create_result(own->model->problem.ranks, own->directory, FIBRES_FILE, FIBRES_FORMAT_VERSION,
                               bytes(own, 1), &file, err);
  if (st == OK) st = fill_file(own, file, err);
  h5_close(file);
  return st;
}

static void destroy(void *self) {
  fibres *own = self;
  for (int64_t i = 0; i < own->count; i++) fibre_free(&own->items[i]);
  free(own->items);
}

const observer fibres_observer = {
    .key = "fibres",
    .timer = "seismograms",
    .state_bytes = sizeof(fibres),
    .create = create,
    .files = files,
    .bytes = bytes,
    .finish = finish,
    .destroy = destroy,
};
