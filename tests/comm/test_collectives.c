/* Every collective against an answer that each rank works out by itself. */
#include "check.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 16, LONG = 3000 };

typedef struct letter {
  int32_t from, to, number;
} letter;

static void check_agreement(const comm *ranks) {
  const int rank = comm_rank(ranks), last = comm_size(ranks) - 1;
  error err = {"untouched"};
  CHECK(comm_agree(ranks, OK, &err) == OK && strcmp(err.message, "untouched") == 0);
  CHECK(comm_agree(ranks, rank == last ? fail(&err, FAILED, "last") : OK, &err) == FAILED);
  CHECK(strcmp(err.message, "last") == 0);
  status st = rank > last / 2 ? fail(&err, FAILED, "later") : OK;
  if (rank == last / 2) st = fail(&err, BAD_INPUT, "first");
  CHECK(comm_agree(ranks, st, &err) == BAD_INPUT && strcmp(err.message, "first") == 0);
}

static void check_reductions(const comm *ranks) {
  const int64_t rank = comm_rank(ranks), size = comm_size(ranks), big = INT64_C(1) << 55;
  int64_t values[LONG];
  for (int i = 0; i < LONG; i++) values[i] = big + rank * i;
  comm_reduce_integers(ranks, COMM_SUM, values, LONG);
  for (int i = 0; i < LONG; i++) CHECK(values[i] == size * big + i * size * (size - 1) / 2);
  CHECK(comm_reduce_integer(ranks, COMM_MIN, -big - rank) == -big - size + 1);
  CHECK(comm_reduce_integer(ranks, COMM_MAX, -big - rank) == -big);
  CHECK(comm_reduce_real(ranks, COMM_SUM, 0.25) == 0.25 * (double)size);
  CHECK(comm_reduce_real(ranks, COMM_MIN, -0.5 * (double)rank) == -0.5 * (double)(size - 1));
  CHECK(comm_reduce_real(ranks, COMM_MAX, -0.5 - (double)rank) == -0.5);
}

static void check_spreading(const comm *ranks) {
  const int rank = comm_rank(ranks), last = comm_size(ranks) - 1;
  int values[LONG];
  for (int i = 0; i < LONG; i++) values[i] = rank * LONG + i;
  comm_broadcast(ranks, last, values, sizeof values);
  for (int i = 0; i < LONG; i++) CHECK(values[i] == last * LONG + i);
  comm_gather_all(ranks, &(int){rank * rank}, sizeof(int), values);
  for (int i = 0; i <= last; i++) CHECK(values[i] == i * i);
}

/* How many letters one rank has for another. Some have none. */
typedef int64_t traffic(int from, int to);
static int64_t uneven(int from, int to) { return (from + 2 * to + 1) % 4 * 700; }
static int64_t to_first(int from, int to) { return to == 0 ? uneven(from, to) : 0; }
static int64_t from_first(int from, int to) { return from == 0 ? uneven(from, to) : 0; }
static int64_t even(int from, int to) { return (void)from, (void)to, 100; }

static int64_t write_letters(const comm *ranks, traffic *t, letter *letters, int64_t *counts) {
  int64_t count = 0;
  for (int to = 0; to < comm_size(ranks); to++) {
    counts[to] = t(comm_rank(ranks), to);
    for (int i = 0; i < counts[to]; i++) letters[count++] = (letter){comm_rank(ranks), to, i};
  }
  return count;
}

static void read_letters(const comm *ranks, traffic *t, comm_received *p) {
  const letter *next = p->items;
  CHECK(next != NULL);
  for (int from = 0; from < comm_size(ranks); from++) {
    CHECK(p->counts[from] == t(from, comm_rank(ranks)));
    for (int i = 0; i < p->counts[from]; i++, next++) {
      CHECK(next->from == from && next->to == comm_rank(ranks) && next->number == i);
    }
  }
  CHECK(next - (const letter *)p->items == p->count);
  comm_received_free(p);
}

static void check_deliveries(const comm *ranks) {
  static letter letters[MOST_RANKS * LONG];
  const int rank = comm_rank(ranks), size = comm_size(ranks);
  int64_t counts[MOST_RANKS] = {0};
  comm_received p;
  error err;
  write_letters(ranks, uneven, letters, counts);
  CHECK(comm_all_to_all(ranks, letters, counts, sizeof(letter), &p, &err) == OK);
  read_letters(ranks, uneven, &p);

  CHECK(comm_gather(ranks, letters, write_letters(ranks, to_first, letters, counts), sizeof(letter), &p, &err) == OK);
  read_letters(ranks, to_first, &p);

  write_letters(ranks, from_first, letters, counts);
  CHECK(comm_scatter(ranks, rank == 0 ? letters : NULL, rank == 0 ? counts : NULL, sizeof(letter), &p, &err) == OK);
  read_letters(ranks, from_first, &p);

  int32_t destinations[MOST_RANKS * 100];
  for (int i = 0; i < size * 100; i++) {
    destinations[i] = size - 1 - i % size;
    letters[i] = (letter){rank, destinations[i], i / size};
  }
  CHECK(comm_route(ranks, letters, destinations, size * 100, sizeof(letter), &p, &err) == OK);
  read_letters(ranks, even, &p);
}

/* Only rank 0 is asked for more memory than there can be. */
static void check_shortage(const comm *ranks) {
  comm_received p;
  error err = {""};
  const int64_t count = comm_rank(ranks) == comm_size(ranks) - 1 ? INT64_MAX / 2 : 0;
  CHECK(comm_gather(ranks, "", count, sizeof(letter), &p, &err) == FAILED);
  CHECK(strstr(err.message, "out of memory") != NULL && p.items == NULL && p.counts == NULL);
}

void check_all(comm *ranks) {
  CHECK(ranks->size <= MOST_RANKS && ranks->node_size == ranks->size && ranks->node_rank == ranks->rank);
  const comm *const forms[] = {ranks, NULL};
  for (int i = 0; i < 2; i++) {
    check_agreement(forms[i]);
    check_reductions(forms[i]);
    check_spreading(forms[i]);
    check_shortage(forms[i]);
    check_deliveries(forms[i]);
  }
}
