#include "seismograms/recording.h"

const quantity_facts quantity_table[QUANTITIES] = {[QUANTITY_STRESS] = {"stress", "Pa", SXX, 6},
                                                   [QUANTITY_VELOCITY] = {"velocity", "m/s", VX, 3},
                                                   [QUANTITY_DISPLACEMENT] = {"displacement", "m", DISPLACEMENT, 3},
                                                   [QUANTITY_ACCELERATION] = {"acceleration", "m/s^2", ACCELERATION, 3},
                                                   [QUANTITY_ROTATION] = {"rotation", "rad/s", ROTATION, 3},
                                                   [QUANTITY_STRAIN] = {"strain", "1", STRAIN, 6},
                                                   [QUANTITY_PRESSURE] = {"pressure", "Pa", PRESSURE, 1}};

const char *const column_names[RECORD_COLUMNS] = {"sxx", "syy", "szz", "sxy", "syz", "sxz", "vx", "vy", "vz",
                                                  "ux",  "uy",  "uz",  "ax",  "ay",  "az",  "rx", "ry", "rz",
                                                  "exx", "eyy", "ezz", "exy", "eyz", "exz", "p"};
const char *const format_names[FORMATS] = {"csv", "sac", "hdf5"};

quantity quantity_of_column(int column) {
  quantity q = 0;
  while (column >= quantity_table[q].first + quantity_table[q].count) q++;
  return q;
}

static status read_choices(const node *list, bool *chosen, error *err) {
  for (const node *item = list->first; item != NULL; item = item->next) chosen[item->choice] = true;
  return list->count > 0 ? OK : refuse(err, list, "the list is empty; name at least one, or remove the key");
}

static void find_columns(recording *r) {
  for (int column = 0; column < RECORD_COLUMNS; column++) {
    if (r->has_quantity[quantity_of_column(column)]) r->columns[r->width++] = column;
  }
}

status recording_read(const node *config, recording *out, error *err) {
  const node *keys = node_find(node_find(config, "output"), "seismograms");
  *out = (recording){0};
  TRY(read_choices(node_find(keys, "formats"), out->has_format, err));
  TRY(read_choices(node_find(keys, "quantities"), out->has_quantity, err));
  out->has_quantity[QUANTITY_DISPLACEMENT] |= node_find(node_find(config, "output"), "intensities") != NULL;
  find_columns(out);
  return OK;
}

recording recording_of_everything(void) {
  recording all = {0};
  for (record_format f = 0; f < FORMATS; f++) all.has_format[f] = true;
  for (quantity q = 0; q < QUANTITIES; q++) all.has_quantity[q] = true;
  find_columns(&all);
  return all;
}
