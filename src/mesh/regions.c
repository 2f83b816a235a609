/* Recursive coordinate bisection, of a sample of the points. */
#include "mesh/regions.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/geometry.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES_PER_RANK = 64 };

/* Plane r parts the ranks below r from the others, within the run of ranks that it halves. */
typedef struct plane {
  int axis;
  double at;
} plane;

static int compare_along(const void *left, const void *right, void *axis) {
  return compare_real(((const double *)left)[*(int *)axis], ((const double *)right)[*(int *)axis]);
}

static void bisect(double (*sample)[3], int64_t count, int first, int end, plane *planes) {
  if (end - first < 2 || count == 0) return;
  bounds box = bounds_empty();
  for (int64_t i = 0; i < count; i++) bounds_add(&box, sample[i]);
  int axis = bounds_longest_axis(&box);
  qsort_r(sample, (size_t)count, sizeof *sample, compare_along, &axis);
  const int middle = (first + end) / 2;
  int64_t below = count * (middle - first) / (end - first);
  planes[middle] = (plane){axis, sample[below][axis]};
  while (below > 0 && sample[below - 1][axis] == planes[middle].at) below--;
  bisect(sample, below, first, middle, planes);
  bisect(sample + below, count - below, middle, end, planes);
}

static int32_t rank_at(const plane *planes, int size, const double point[3]) {
  int first = 0;
  for (int end = size; end - first > 1;) {
    const int middle = (first + end) / 2;
    if (point[planes[middle].axis] < planes[middle].at)
      end = middle;
    else
      first = middle;
  }
  return first;
}

status regions_assign(const comm *ranks, const void *points, int64_t count, size_t stride, int32_t *rank_of,
                      error *err) {
  const int size = comm_size(ranks);
  const char *bytes = points;
  const int64_t every = comm_reduce_integer(ranks, COMM_SUM, count) / size / SAMPLES_PER_RANK + 1;
  const int64_t taken = divide_up(count, every);
  double(*own)[3] = alloc_array(taken, sizeof *own);
  plane *planes = alloc_array(size, sizeof *planes);
  comm_received sample = {0};
  status st = comm_agree(ranks, own != NULL && planes != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0; i < taken && st == OK; i++) memcpy(own[i], bytes + (size_t)(i * every) * stride, sizeof *own);
  if (st == OK) st = comm_gather(ranks, own, taken, sizeof *own, &sample, err);
  if (st == OK) {
    bisect(sample.items, sample.count, 0, size, planes);
    comm_broadcast(ranks, 0, planes, (size_t)size * sizeof *planes);
    for (int64_t i = 0; i < count; i++)
      rank_of[i] = rank_at(planes, size, (const double *)(bytes + (size_t)i * stride));
  }
  comm_received_free(&sample);
  free(own);
  free(planes);
  return st;
}
