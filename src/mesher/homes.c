#include "mesher/homes.h"

#include "base/alloc.h"
#include "mesh/runs.h"

#include <stdlib.h>

enum { UNKNOWN = -1 };

static int32_t home_of(const comm *ranks, const int32_t point[3]) {
  uint64_t hash = 0;
  for (int axis = 0; axis < 3; axis++) {
    hash = (hash + (uint64_t)point[axis]) * UINT64_C(0xd6e8feb86659fd93);
    hash ^= hash >> 32;
  }
  return (int32_t)(hash % (uint64_t)comm_size(ranks));
}

/* `notes` is NULL on a rank that had no memory for them. */
static status send_home(const comm *ranks, const point_note *notes, int64_t count, comm_received *out, error *err) {
  int32_t *homes = alloc_array(count, sizeof *homes);
  status st = comm_agree(ranks, homes != NULL && notes != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0; i < count && st == OK; i++) homes[i] = home_of(ranks, notes[i].point);
  if (st == OK) st = comm_route(ranks, notes, homes, count, sizeof *notes, out, err);
  free(homes);
  return st;
}

/* Gives the notes that were sent the values that they now have at home, and frees those. `st` is this rank's so far. */
static status send_back(const comm *ranks, status st, comm_received *at_home, point_note *notes, int64_t count,
                        error *err) {
  comm_received back = {0};
  int64_t *next = alloc_array(comm_size(ranks), sizeof *next);
  st = comm_agree(ranks, next != NULL ? st : fail_memory(err), err);
  if (st == OK) st = comm_all_to_all(ranks, at_home->items, at_home->counts, sizeof *notes, &back, err);
  for (int rank = 1; rank < comm_size(ranks) && st == OK; rank++) next[rank] = next[rank - 1] + back.counts[rank - 1];
  for (int64_t i = 0; i < count && st == OK; i++)
    notes[i] = ((const point_note *)back.items)[next[home_of(ranks, notes[i].point)]++];
  comm_received_free(at_home);
  comm_received_free(&back);
  free(next);
  return st;
}

/* Each note's value becomes whether its point was new. */
static status add_all(comm_received *arrived, point_table *kept, error *err) {
  point_note *notes = arrived->items;
  status st = OK;
  for (int64_t i = 0; i < arrived->count && st == OK; i++) {
    const local_index known = kept->count;
    local_index number = 0;
    st = point_table_add(kept, notes[i].point, &number, err);
    notes[i].value = number == known;
  }
  return st;
}

status homes_keep(const comm *ranks, const point_table *points, point_table *kept, error *err) {
  point_note *notes = point_table_list(points);
  comm_received arrived = {0};
  status st = send_home(ranks, notes, points->count, &arrived, err);
  free(notes);
  if (st == OK) st = comm_agree(ranks, add_all(&arrived, kept, err), err);
  comm_received_free(&arrived);
  return st;
}

status homes_look_up(const comm *ranks, const point_table *kept, point_note *notes, int64_t count, error *err) {
  comm_received arrived = {0};
  TRY(send_home(ranks, notes, count, &arrived, err));
  point_note *asked = arrived.items;
  for (int64_t i = 0; i < arrived.count; i++) asked[i].value = point_table_has(kept, asked[i].point);
  return send_back(ranks, OK, &arrived, notes, count, err);
}

/* Gives each note the value of the one that knows its point's. */
static status pass_on(comm_received *arrived, point_table *kept, error *err) {
  point_note *notes = arrived->items;
  local_index *values = alloc_array(kept->count + arrived->count, sizeof *values);
  local_index place = 0;
  status st = values != NULL ? OK : fail_memory(err);
  for (int64_t i = 0; i < arrived->count && st == OK; i++) {
    st = point_table_add(kept, notes[i].point, &place, err);
    if (notes[i].value != UNKNOWN) values[place] = notes[i].value;
    notes[i].value = place;
  }
  for (int64_t i = 0; i < arrived->count && st == OK; i++) notes[i].value = values[notes[i].value];
  free(values);
  return st;
}

status homes_number(const comm *ranks, point_note *notes, int64_t note_count, int64_t leading, global_id *first,
                    int64_t *count, error *err) {
  point_table kept = {0};
  comm_received arrived = {0};
  global_id *starts = NULL;
  *count = 0;
  status st = send_home(ranks, notes, leading, &arrived, err);
  if (st != OK) goto done;
  st = send_back(ranks, add_all(&arrived, &kept, err), &arrived, notes, leading, err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < leading; i++) *count += notes[i].value;
  st = runs_measure(ranks, *count, &starts, err);
  if (st != OK) goto done;
  if (starts[comm_size(ranks)] > INT32_MAX) {
    st = fail(err, BAD_INPUT, "the mesh has more than %d vertices; use larger sizes", INT32_MAX);
    goto done;
  }
  *first = starts[comm_rank(ranks)];
  global_id next = *first;
  for (int64_t i = 0; i < note_count; i++)
    notes[i].value = i < leading && notes[i].value ? (local_index)next++ : UNKNOWN;
  st = send_home(ranks, notes, note_count, &arrived, err);
  if (st == OK) st = send_back(ranks, pass_on(&arrived, &kept, err), &arrived, notes, note_count, err);
done:
  point_table_free(&kept);
  free(starts);
  return st;
}
