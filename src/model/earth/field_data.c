#include "earth/field_data.h"

#include <stdlib.h>

status field_data_constant(int size, const double *values, field_data *out, error *err) {
  *out = (field_data){.kind = FIELD_CONSTANT};
  TRY(grid_create(NULL, (const int64_t[]){1, 1, 1}, size, &out->nodes, err));
  for (int i = 0; i < size; i++) out->nodes.values[i] = values[i];
  return OK;
}

void field_data_position(const field_data *data, const double point[3], double depth, double position[3]) {
  position[0] = point[0];
  position[1] = point[1];
  position[2] = data->below_ground ? -depth : point[2];
}

void field_data_locate(const field_data *data, const double position[3], double place[3]) {
  for (int d = 0; d < 2; d++) place[d] = data->kind == FIELD_COMPUTED ? position[d] : 0;
  if (data->kind == FIELD_GRID) frame_to_grid(&data->frame, position, place);
  if (data->bent.points != NULL) bent_grid_locate(&data->bent, place, place);
  place[2] = data->datum - position[2];
}

bool field_data_sample(const field_data *data, const double place[3], double *values) {
  if (data->kind != FIELD_CONSTANT) return grid_sample(&data->nodes, place, values);
  for (int i = 0; i < data->nodes.components; i++) values[i] = data->nodes.values[i];
  return true;
}

static void evaluate(const void *data, local_index cell, const double position[3], double *values) {
  (void)cell;
  double place[3];
  field_data_locate(data, position, place);
  field_data_sample(data, place, values);
}

field field_of_data(const field_data *data) {
  return (field){.size = data->nodes.components, .evaluate = evaluate, .context = data};
}

void field_data_free(field_data *data) {
  grid_free(&data->nodes);
  frame_free(&data->frame);
  free(data->bent.points);
  *data = (field_data){0};
}
