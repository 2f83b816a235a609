/* What a run takes from a checkpoint or from an earlier run's model: the mesh of its box, and its defaults. */
#pragma once

#include "setup/cell_steps.h"
#include "yaml/tree.h"

#include <stdint.h>

typedef struct model model;
struct receiver_list;

/* What a config leaves unsaid. A run keeps the defaults of the stored run that it builds on. */
typedef struct model_defaults {
  int version; /* Of the stored formats that they came with. */
  bool pads;
  bool starts_early;                /* Before t = 0, if a pulse does. Otherwise the sources are delayed. */
  bool faults_keep_plane;           /* Otherwise each subfault's depth counts from its own ground. */
  bool tells_earthquakes_apart;     /* In a file of events. */
  bool finds_interval_in_samples;   /* On the first line of their file, though the key gives it too. */
  bool reads_external_pulses;       /* Those that a CMTSOLUTION names. */
  bool air_absorbs;                 /* At the top of a box. */
  bool height_is_in_fluid;          /* For a source on the ground. */
  bool takes_q_of_files;            /* Without the key `attenuation`. */
  bool fits_any_band;               /* Otherwise Q has 3 mechanisms, and speeds do not change beyond the band. */
  bool checks_mesh_file;            /* It must be whole and joined, and has no ground if it seems to have z down. */
  bool stations_on_ground;          /* Those with a surveyed elevation. */
  bool reads_as_version1;           /* Its files of materials, terrain and samples: see earth/version1.h. */
  double kuhn_sizes_per_wavelength; /* See layered_box. */
} model_defaults;

enum { MODEL_DEFAULTS_VERSION = 2 };

/* A run that does not start early stores its sources' delay only in a warning, where the seconds follow these words. */
#define DELAY_WARNING "all are delayed by "

typedef struct model_checkpoint {
  const char *path;
  int defaults_version;
  bool sources_on_time; /* Its state holds what they have released, so a change of the cfl must not change them. */
  /* NULL, or the steps of this rank's run of the cells (mesh/runs.h), for a config that fixes dt and the rate. */
  const cell_steps *of_cell;
  int64_t cell_count;
  bool needs_old_readers;          /* Today's do not give the model that it began with. */
  const struct stations *stations; /* NULL, or the run's own, which stand in for the config's. */
} model_checkpoint;

/* Not collective. Sets the model's defaults, and finds the file that holds the mesh of its box, if one does. */
status model_consult_stored(const node *config, const model_checkpoint *from, model *m, error *err);

/* Gives the model the defaults of format version 1. */
void model_migrate(model *m);

/* Takes the old readers and the run's own stations, if `from` asks for them, and says so. */
void model_migrate_inputs(const node *config, const model_checkpoint *from, model *m);

/* Not collective. In place of receivers_list, for such stations. */
status model_migrate_stations(model *m, struct receiver_list *out, error *err);

/* The frequency that a cell resolved under those. */
double model_migrated_frequency(const model *m, int32_t cell);
