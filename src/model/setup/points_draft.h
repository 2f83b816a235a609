/* The sources and receivers between the steps of loading. Private to this module. */
#pragma once

#include "setup/receivers_list.h"
#include "setup/sources_list.h"

typedef struct points_draft {
  source_list sources;
  receiver_list receivers;
  double *source_steps; /* NULL, or for each cell of the slice: 0, or the step that the sources in it want. */
} points_draft;

/* Collective, but for the first two. Each pair is a step of points.h. */
status sources_read(const node *config, source_list *l);
status receivers_read(const node *config, receiver_list *list, model *m, error *err);

status sources_locate(const model_finder *finder, source_list *l);
status receivers_locate(const model_finder *finder, receiver_list *list, model *m, error *err);

status sources_make(source_list *l);
void receivers_keep_own(receiver_list *list, model *m);

/* Not collective. Sets marked[cell] for each cell of the slice that holds a source or a share of one. */
void sources_mark_cells(const model *m, const mesh_slice *s, bool *marked);

/* Collective. Sets the model's echo_time. */
status points_find_echo(const receiver_list *receivers, model *m, error *err);

/* The receivers' interval. The first takes what the config gives. The second is collective: once each rank has its
 * receivers, it chooses the interval or checks it against the waves. The last is for the run's whole length. */
status sampling_read(const node *config, model *m, error *err);
status sampling_settle(const node *config, const source_list *sources, model *m, error *err);
status sampling_check_count(const node *config, const model *m, error *err);
