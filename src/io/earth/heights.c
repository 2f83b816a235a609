#include "earth/heights.h"

#include <math.h>
#include <stdlib.h>

double heights_mark_no_data(double value) {
  return value == -9999 || value == -99999 || value == -32768 || value == -32767 || fabs(value) > 1e7 ? NAN : value;
}

void heights_free(heights *h) {
  grid_free(&h->nodes);
  free(h->bent.points);
  *h = (heights){0};
}
