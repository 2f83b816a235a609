#include "comm/alarm.h"

#include "base/clock.h"
#include "comm/lifeline.h"
#include "comm/transport.h"

#include <sched.h>
#include <stdlib.h>

typedef struct neighbour {
  batch *tell, *hear;
  bool is_heard, has_failed;
} neighbour;

struct alarm_line {
  const transport *transport;
  bool listens, has_failed;
  int count;
  neighbour neighbours[];
};

status alarm_create(const comm *ranks, const int *neighbours, int count, alarm_line **out, error *err) {
  alarm_line *a = *out = calloc(1, sizeof *a + (size_t)count * sizeof(neighbour));
  bool ok = a != NULL;
  for (int i = 0; i < count && ok; i++) {
    neighbour *n = &a->neighbours[a->count++];
    a->transport = ranks->transport;
    n->tell =
        a->transport->batch_create(a->transport, &(message){neighbours[i], false, &a->has_failed, 1}, 1, CHANNEL_ALARM);
    n->hear =
        a->transport->batch_create(a->transport, &(message){neighbours[i], true, &n->has_failed, 1}, 1, CHANNEL_ALARM);
    ok = n->tell != NULL && n->hear != NULL;
  }
  return comm_agree(ranks, ok ? OK : fail_memory(err), err);
}

static void start_listening(alarm_line *a) {
  for (neighbour *n = a->neighbours; n < a->neighbours + a->count && !a->listens; n++) {
    n->is_heard = false;
    a->transport->batch_start(n->hear);
  }
  a->listens = true;
}

static bool is_heard(const alarm_line *a, neighbour *n) {
  if (!n->is_heard) n->is_heard = a->transport->batch_test(n->hear);
  return n->is_heard;
}

bool alarm_is_raised(alarm_line *a) {
  start_listening(a);
  for (neighbour *n = a->neighbours; n < a->neighbours + a->count; n++) {
    if (is_heard(a, n) && n->has_failed) return true;
  }
  return false;
}

static bool all_are_heard(alarm_line *a) {
  for (neighbour *n = a->neighbours; n < a->neighbours + a->count; n++) {
    if (!is_heard(a, n)) return false;
  }
  return true;
}

static void demand_answers(alarm_line *a, const error *failure, double timeout) {
  for (deadline limit = deadline_in(timeout); !all_are_heard(a); sched_yield()) {
    if (!deadline_has_passed(&limit)) continue;
    error last;
    error_set(&last, NULL, 0, "%.900s; and a neighbouring rank has not stopped within comm.timeout", failure->message);
    lifeline_give_up(last.message);
    return;
  }
}

void alarm_settle(alarm_line *a, const error *failure, double timeout) {
  start_listening(a);
  a->has_failed = failure != NULL;
  for (neighbour *n = a->neighbours; n < a->neighbours + a->count; n++) a->transport->batch_start(n->tell);
  if (failure != NULL) demand_answers(a, failure, timeout);
  for (neighbour *n = a->neighbours; n < a->neighbours + a->count; n++) {
    a->transport->batch_wait(n->tell);
    if (!n->is_heard) a->transport->batch_wait(n->hear);
  }
  a->listens = false;
}

void alarm_destroy(alarm_line *a) {
  for (int i = 0; a != NULL && i < a->count; i++) {
    a->transport->batch_destroy(a->neighbours[i].tell);
    a->transport->batch_destroy(a->neighbours[i].hear);
  }
  free(a);
}
