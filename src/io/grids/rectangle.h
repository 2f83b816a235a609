/* A rectangle along the axes of a map or a grid, with its edges. */
#pragma once

#include <stdbool.h>

typedef struct rectangle {
  double low[2], high[2];
} rectangle;

rectangle rectangle_empty(void);
void rectangle_add(rectangle *r, const double point[2]);
bool rectangle_holds(const rectangle *r, const double point[2]);
bool rectangle_meets(const rectangle *a, const rectangle *b);

/* Point `index` of a net of NET_POINTS that covers a rectangle, edges included. */
enum { NET_SIDE = 33, NET_POINTS = NET_SIDE * NET_SIDE };
void rectangle_net_point(const rectangle *r, int index, double point[2]);
