/* The halo in every mode, between all ranks but the last of three or more, which has no links. */
#include "check.h"

#include "comm/halo.h"

#include <string.h>
#include <time.h>

enum { MOST_RANKS = 8, VARIANTS = 4, MOST_WORDS = 60000, TICKS = 24, UNTOUCHED = -1 };

typedef struct rig {
  int count;
  halo_link links[MOST_RANKS];
  size_t send_bytes[MOST_RANKS][VARIANTS], receive_bytes[MOST_RANKS][VARIANTS];
  int send[MOST_RANKS][MOST_WORDS], receive[MOST_RANKS][MOST_WORDS];
} rig;

static rig r;

/* None at all; one way only; short; and too long for MPI to send before it is asked for. */
static int words(int from, int to, int variant) {
  return (const int[VARIANTS]){0, from < to ? 5 : 0, 100 + 3 * from + to, MOST_WORDS - from}[variant];
}

static int word(int from, int to, int tick, int i) {
  return ((tick * MOST_RANKS + from) * MOST_RANKS + to) * 65536 + i;
}

static void link_up(const comm *ranks) {
  const int linked = ranks->size > 2 ? ranks->size - 1 : ranks->size;
  r.count = 0;
  for (int other = 0; other < linked && ranks->rank < linked; other++) {
    if (other == ranks->rank) continue;
    const int l = r.count++;
    r.links[l] = (halo_link){other, r.send[l], r.receive[l], r.send_bytes[l], r.receive_bytes[l]};
    for (int v = 0; v < VARIANTS; v++) {
      r.send_bytes[l][v] = (size_t)words(ranks->rank, other, v) * sizeof(int);
      r.receive_bytes[l][v] = (size_t)words(other, ranks->rank, v) * sizeof(int);
    }
  }
}

static halo *create(const comm *ranks, comm_mode mode) {
  halo *h = NULL;
  error err;
  CHECK(halo_create(ranks, mode, r.links, r.count, VARIANTS, &h, &err) == OK);
  return h;
}

static void fill(int rank, int tick) {
  for (int l = 0; l < r.count; l++) {
    for (int i = 0; i < MOST_WORDS; i++) {
      r.send[l][i] = word(rank, r.links[l].rank, tick, i);
      r.receive[l][i] = UNTOUCHED;
    }
  }
}

static void check_arrival(int rank, int tick, int variant) {
  for (int l = 0; l < r.count; l++) {
    const int from = r.links[l].rank, count = words(from, rank, variant);
    for (int i = 0; i < MOST_WORDS; i++) CHECK(r.receive[l][i] == (i < count ? word(from, rank, tick, i) : UNTOUCHED));
  }
}

static void check_ticks(const comm *ranks, comm_mode asked, comm_mode used) {
  halo *h = create(ranks, asked);
  error err;
  CHECK(halo_mode(h) == used);
  for (int tick = 0; tick < TICKS; tick++) {
    const int variant = (tick + tick / VARIANTS) % VARIANTS;
    if (variant == 0 && ranks->rank % 2 == 0) continue;
    fill(ranks->rank, tick);
    CHECK(halo_begin(h, variant, &err) == OK);
    for (int i = 0; i < (tick + ranks->rank) % 3; i++) halo_poll(h);
    CHECK(halo_end(h, &err) == OK);
    check_arrival(ranks->rank, tick, variant);
    if (tick % 5 == 0 && variant != 0) CHECK(comm_reduce_integer(ranks, COMM_SUM, 1) == ranks->size);
  }
  CHECK(halo_begin(h, VARIANTS, &err) == FAILED);
  halo_destroy(h);
}

static void sleep_ms(long ms) { nanosleep(&(struct timespec){0, ms * 1000000}, NULL); }

/* The last word of a long message arrives with no call of halo_end. If not, the test runs into its timeout. */
static void check_progress(const comm *ranks, comm_mode mode) {
  halo *h = create(ranks, mode);
  error err;
  fill(ranks->rank, 1);
  CHECK(halo_begin(h, VARIANTS - 1, &err) == OK);
  for (int l = 0; l < r.count; l++) {
    const volatile int *last = &r.receive[l][words(r.links[l].rank, ranks->rank, VARIANTS - 1) - 1];
    while (*last == UNTOUCHED) {
      if (mode == COMM_OVERLAP) halo_poll(h);
      sleep_ms(1);
    }
  }
  CHECK(halo_end(h, &err) == OK);
  check_arrival(ranks->rank, 1, VARIANTS - 1);
  halo_destroy(h);
}

static void check_late_neighbour(const comm *ranks) {
  halo *h = create(ranks, COMM_THREAD);
  error err;
  if (ranks->rank != 0) sleep_ms(50);
  CHECK(halo_begin(h, 2, &err) == OK);
  halo_destroy(h); /* It finishes what is under way. If not, the test runs into its timeout. */
}

static void check_refusals(const comm *ranks) {
  halo *h = NULL;
  error err;
  if (ranks->rank == 1) r.receive_bytes[0][2] += sizeof(int);
  CHECK(halo_create(ranks, COMM_THREAD, r.links, r.count, VARIANTS, &h, &err) == FAILED && h == NULL);
  CHECK(strstr(err.message, "rank 1 expects other messages than rank 0 sends") != NULL);
  link_up(ranks);
  if (ranks->rank == 1) r.links[0].rank = ranks->size;
  CHECK(halo_create(ranks, COMM_THREAD, r.links, r.count, VARIANTS, &h, &err) == FAILED && h == NULL);
  link_up(ranks);
}

void check_all(comm *ranks) {
  CHECK(ranks->size <= MOST_RANKS);
  link_up(ranks);
  if (ranks->size > 1) check_refusals(ranks);
  const comm_mode thread = ranks->takes_threads ? COMM_THREAD : COMM_OVERLAP;
  check_ticks(ranks, COMM_BLOCKING, COMM_BLOCKING);
  check_ticks(ranks, COMM_AUTO, COMM_OVERLAP);
  check_ticks(ranks, COMM_THREAD, thread);
  check_progress(ranks, COMM_OVERLAP);
  check_progress(ranks, thread);
  check_late_neighbour(ranks);
  ranks->spare_core = true;
  check_ticks(ranks, COMM_AUTO, thread);
  ranks->takes_threads = false;
  check_ticks(ranks, COMM_THREAD, COMM_OVERLAP);
}
