#include "submesh/subdivision.h"

#include <criterion/criterion.h>
#include <math.h>

/* Of a part, over that of the whole. */
static double signed_size(const subdivision *l, int part) {
  double e[3][3] = {{0}, {0}, {0, 0, 1}};
  for (int k = 1; k < l->corners; k++) {
    for (int d = 0; d < 3; d++)
      e[k - 1][d] = l->weights[l->parts[part][k]][d + 1] - l->weights[l->parts[part][0]][d + 1];
  }
  return e[0][0] * (e[1][1] * e[2][2] - e[1][2] * e[2][1]) - e[0][1] * (e[1][0] * e[2][2] - e[1][2] * e[2][0]) +
         e[0][2] * (e[1][0] * e[2][1] - e[1][1] * e[2][0]);
}

static int shared_points(const subdivision *l, int a, int b) {
  int shared = 0;
  for (int k = 0; k < l->corners * l->corners; k++)
    shared += l->parts[a][k / l->corners] == l->parts[b][k % l->corners];
  return shared;
}

Test(subdivision, equal_parts_fill_the_whole_face_to_face) {
  static subdivision l;
  for (int corners = 3; corners <= 4; corners++) {
    for (int n = 1; n <= MAX_DIVISIONS; n++) {
      subdivision_make(corners, n, &l);
      const int on_a_face = corners == 4 ? n * n : n;
      cr_assert_eq(l.part_count, n * on_a_face);
      cr_assert_eq(l.point_count, (n + 1) * (n + 2) / 2 * (corners == 4 ? n + 3 : 3) / 3);
      int met = 0;
      for (int a = 0; a < l.part_count; a++) {
        cr_assert_float_eq(signed_size(&l, a), 1.0 / l.part_count, 1e-14);
        for (int b = 0; b < l.part_count; b++) met += shared_points(&l, a, b) == corners - 1;
      }
      cr_expect_eq(met, corners * (l.part_count - on_a_face), "every face but the outer ones has one neighbour");
    }
  }
}
