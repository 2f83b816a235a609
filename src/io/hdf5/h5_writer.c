#include "hdf5/h5_writer.h"

#include "base/alloc.h"
#include "hdf5/h5_private.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Its memory serves the next file too. */
typedef struct byte_run {
  off_t start;
  size_t bytes, room;
  char *data;
} byte_run;

struct h5_writer {
  byte_run *runs;
  int64_t count, made, capacity; /* Those in use, and those that have been. */
  h5_file *file;
  pthread_t thread;
  bool has_thread;
  atomic_bool busy;
};

h5_writer *h5_writer_create(void) { return calloc(1, sizeof(h5_writer)); }

static status add_run(h5_writer *w, size_t bytes, error *err) {
  byte_run *grown = alloc_grow(w->runs, &w->capacity, w->count + 1, sizeof *grown);
  if (grown == NULL) return fail_memory(err);
  w->runs = grown;
  if (w->count == w->made) grown[w->made++] = (byte_run){0};
  byte_run *run = &grown[w->count++];
  if (run->data == NULL || run->room < bytes) {
    free(run->data);
    *run = (byte_run){.room = bytes, .data = alloc_array((int64_t)bytes, 1)};
  }
  run->bytes = bytes;
  return run->data != NULL ? OK : fail_memory(err);
}

/* h5_add_dataset gives each its place at once, in one piece and in this machine's own format. */
static haddr_t start_of(h5_file *f, const char *name) {
  const hid_t set = H5Dopen2(f->id, name, H5P_DEFAULT);
  const haddr_t start = H5Dget_offset(set);
  H5Dclose(set);
  return start;
}

status h5_writer_take(h5_writer *w, h5_file *f, const char *name, h5_items items, h5_mover from, error *err) {
  const h5_share share = h5_share_of(f, name, items);
  const haddr_t start = start_of(f, name);
  errno = 0;
  h5_expect_written(f, start != HADDR_UNDEF || share.bytes == 0);
  status st = h5_own_failure(f, err);
  st = comm_agree(f->ranks, st == OK ? add_run(w, share.bytes, err) : st, err);
  if (st == OK) {
    byte_run *run = &w->runs[w->count - 1];
    run->start = (off_t)(start + share.offset);
    st = h5_gather_share(f, name, items, from, run->data, err);
  }
  if (st != OK) w->count = 0;
  return st;
}

/* Without a lock, NFS may write whole pages, and with them stale bytes of a neighbour's run. Other file systems need
 * none, and some have none. Closing the file lets go of it. */
static void lock_run(int descriptor, const byte_run *run) {
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = run->start, .l_len = (off_t)run->bytes};
  if (run->bytes > 0) fcntl(descriptor, F_SETLK, &range);
}

static bool write_run(int descriptor, const byte_run *run) {
  for (size_t done = 0; done < run->bytes;) {
    const ssize_t written = pwrite(descriptor, run->data + done, run->bytes - done, run->start + (off_t)done);
    if (written <= 0) return false;
    done += (size_t)written;
  }
  return true;
}

static void *write_runs(void *context) {
  h5_writer *w = context;
  h5_file *f = w->file;
  const int descriptor = open(f->draft, O_WRONLY | O_CLOEXEC);
  h5_expect_written(f, descriptor >= 0);
  for (int64_t i = 0; i < w->count && f->failure == OK; i++) {
    if (comm_size(f->ranks) > 1) lock_run(descriptor, &w->runs[i]);
    h5_expect_written(f, write_run(descriptor, &w->runs[i]));
  }
  if (descriptor >= 0) h5_expect_written(f, close(descriptor) == 0);
  atomic_store(&w->busy, false);
  return NULL;
}

void h5_writer_start(h5_writer *w, h5_file *f) {
  errno = 0;
  h5_expect_written(f, H5Fclose(f->id) >= 0);
  f->id = H5I_INVALID_HID;
  w->file = f;
  atomic_store(&w->busy, true);
  w->has_thread = pthread_create(&w->thread, NULL, write_runs, w) == 0;
  if (!w->has_thread) write_runs(w);
}

bool h5_writer_has_file(const h5_writer *w) { return w->file != NULL; }
bool h5_writer_is_busy(const h5_writer *w) { return atomic_load(&w->busy); }

static void join(h5_writer *w) {
  if (w->has_thread) pthread_join(w->thread, NULL);
  w->has_thread = false;
}

status h5_writer_finish(h5_writer *w, error *err) {
  join(w);
  const status st = w->file != NULL ? h5_publish(w->file, err) : OK;
  h5_close(w->file);
  w->file = NULL;
  w->count = 0;
  return st;
}

void h5_writer_destroy(h5_writer *w) {
  if (w == NULL) return;
  join(w);
  h5_close(w->file);
  for (int64_t i = 0; i < w->made; i++) free(w->runs[i].data);
  free(w->runs);
  free(w);
}
