/* A survey is worked out on the host, from copies of the clusters that are due. */
#include "runs.h"

#include <math.h>
#include <string.h>

enum { CELLS = 4 * 48, TICKS = 16 };

typedef struct surveyed {
  coupled run;
  local_index cells[CELLS];
  survey survey;
  float values[TICKS][CELLS];
  int64_t samples;
} surveyed;

static status take_survey(void *context, int number, int64_t sample, const float *values, error *err) {
  surveyed *s = context;
  if (number != 0 || sample != s->samples++ || sample >= TICKS) return fail(err, FAILED, "a sample came out of turn");
  memcpy(s->values[sample], values, sizeof *s->values);
  return OK;
}

/* Of a stress in every cell, once in each tick. */
static void start_survey(surveyed *s, const char *backend) {
  static const double point[1][4] = {{0.1, 0.2, 0.3, 0.4}}, column[1][UNKNOWNS] = {{[SXX] = 1, [SYZ] = 1}};
  error err = {{0}};
  problem *p = &s->run.problem;
  SUCCEEDS(coupled_create(&s->run, (coupled_size){.order = 2, .bricks = 2, .ticks = TICKS}, backend, &err));
  SUCCEEDS(coupled_enrich(&s->run, &err));
  for (local_index cell = 0; cell < CELLS; cell++) s->cells[cell] = cell;
  s->survey = (survey){0, p->end_time / (TICKS - 1), CELLS, s->cells, NULL, 1, 1, point, 1, column};
  p->surveys = &s->survey, p->survey_count = 1;
  s->run.sink = (sample_sink){.take_survey = take_survey, .survey_context = s};
  SUCCEEDS(coupled_start(&s->run, &err));
}

static int64_t bytes_fetched_in_a_tick(surveyed *s) {
  const int64_t before = standin_count.bytes_to_host;
  advance_run(&s->run, 1);
  return standin_count.bytes_to_host - before;
}

Test(surveys, a_card_gives_those_of_a_cpu_and_copies_only_the_due_clusters) {
  static surveyed card, cpu;
  start_survey(&card, "cuda");
  start_survey(&cpu, "simd");
  advance_run(&card.run, 8);
  const int64_t all = bytes_fetched_in_a_tick(&card), finest = bytes_fetched_in_a_tick(&card);
  cr_expect(0 < finest && finest < all / 2, "%d bytes of %d", (int)finest, (int)all);
  finish_run(&card.run);
  finish_run(&cpu.run);
  cr_assert(card.samples == TICKS && cpu.samples == TICKS);
  for (int n = 0; n < TICKS * CELLS; n++) {
    const float got = card.values[n / CELLS][n % CELLS], wanted = cpu.values[n / CELLS][n % CELLS];
    cr_assert(wanted != 0 && fabsf(got - wanted) <= 1e-6F * fabsf(wanted), "%g, not %g", got, wanted);
  }
  coupled_free(&card.run);
  coupled_free(&cpu.run);
  assert_clean();
}
