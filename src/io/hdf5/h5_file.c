/* Making, opening and closing the files of h5_file.h. */
#include "hdf5/h5_private.h"

#include "comm/groups.h"
#include "hdf5/h5_host.h"
#include "text/path.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A stripe takes some seconds to write. More than so many gain little, and Lustre uses no more than it has. */
static const double BYTES_PER_STRIPE = 1e9, MOST_STRIPES = 128;

/* After a close that failed, as on a full disk, HDF5 1.10 crashes in its own handler at exit. This must come before
 * any other call to it, whoever makes that. */
#pragma weak h5_has_host
__attribute__((constructor)) static void keep_hdf5_out_of_exit(void) {
  if (&h5_has_host == NULL) H5dont_atexit();
}

h5_handler h5_swap_handler(h5_handler next) {
  H5E_auto2_t function = NULL;
  void *context = NULL;
  H5Eget_auto2(H5E_DEFAULT, &function, &context);
  H5Eset_auto2(H5E_DEFAULT, (H5E_auto2_t)next.function, next.context);
  return (h5_handler){(void (*)(void))function, context};
}

void h5_expect_written(h5_file *f, bool done) {
  if (done || f->failure != OK) return;
  f->failure = fail_at(&f->cause, FAILED, f->path, 0, "cannot write: %s",
                       errno != 0 ? strerror(errno) : "HDF5 gives no cause; the disk may be full");
}

void h5_expect_read(h5_file *f, bool done, const char *name) {
  if (done || f->failure != OK) return;
  f->failure = fail_at(&f->cause, BAD_INPUT, f->path, 0, "the file is damaged: cannot read %s", name);
}

status h5_own_failure(const h5_file *f, error *err) {
  if (f->failure != OK) *err = f->cause;
  return f->failure;
}

status h5_check(h5_file *f, error *err) { return comm_agree(f->ranks, h5_own_failure(f, err), err); }

const comm *h5_ranks(const h5_file *f) { return f->ranks; }

void h5_share_access(hid_t options, const comm *ranks) {
  if (comm_size(ranks) > 1) H5Pset_fapl_mpio(options, MPI_Comm_f2c(comm_mpi_handle(ranks)), MPI_INFO_NULL);
}

static hid_t access_options(const comm *together) {
  const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
  h5_share_access(options, together);
  /* This format has checksums on its metadata, and no mark of being open that a kill would leave set. */
  H5Pset_libver_bounds(options, H5F_LIBVER_V18, H5F_LIBVER_V18);
  H5Pset_sieve_buf_size(options, 0);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
  H5Pset_file_locking(options, false, true); /* Others may read while a run goes on. */
#endif
  return options;
}

h5_file *h5_allocate(const comm *ranks, const char *path) {
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  h5_file *f = calloc(1, sizeof *f);
  if (f == NULL) return NULL;
  *f = (h5_file){.ranks = ranks, .path = strdup(path), .id = H5I_INVALID_HID};
  if (f->path != NULL) return f;
  free(f);
  return NULL;
}

static status begin(const comm *ranks, const char *path, bool is_new, h5_file **out, error *err) {
  h5_file *f = h5_allocate(ranks, path);
  *out = f;
  if (f != NULL && is_new) f->draft = path_draft_of(path);
  const bool made = f != NULL && (!is_new || f->draft != NULL);
  return comm_agree(ranks, made ? OK : fail_memory(err), err);
}

/* Lustre fixes a file's stripes when that is made, and keeps them when HDF5 truncates it. A small file keeps those of
 * its folder. If this fails, HDF5 makes the file or says why it cannot. */
static void create_striped(const comm *ranks, const char *path, double bytes) {
  const int stripes = (int)fmin(fmin(bytes / BYTES_PER_STRIPE, comm_size(ranks)), MOST_STRIPES);
  if (stripes < 2) return;
  char count[16];
  snprintf(count, sizeof count, "%d", stripes);
  MPI_Info hints;
  MPI_Info_create(&hints);
  MPI_Info_set(hints, "stripe_width", count);              /* Open MPI's own name. */
#if !defined(OMPI_MAJOR_VERSION) || OMPI_MAJOR_VERSION < 5 /* Later ones may take this for a stripe's size. */
  MPI_Info_set(hints, "striping_factor", count);
#endif
  MPI_File file;
  if (MPI_File_open(MPI_COMM_SELF, path, MPI_MODE_CREATE | MPI_MODE_RDWR, hints, &file) == MPI_SUCCESS)
    MPI_File_close(&file);
  MPI_Info_free(&hints);
}

status h5_create(const comm *ranks, const char *path, double bytes, h5_file **out, error *err) {
  TRY(begin(ranks, path, true, out, err));
  h5_file *f = *out;
  if (comm_rank(ranks) == 0) {
    const hid_t options = access_options(NULL);
    const hid_t creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_obj_track_times(creation, false);
    remove(f->draft);
    create_striped(ranks, f->draft, bytes);
    f->id = H5Fcreate(f->draft, H5F_ACC_TRUNC, creation, options);
    h5_expect_written(f, f->id >= 0);
    H5Pclose(creation);
    H5Pclose(options);
  }
  return h5_check(f, err);
}

status h5_create_result(const comm *ranks, const char *directory, const char *name, int version, double bytes,
                        h5_file **out, error *err) {
  TRY(h5_create(ranks, path_in(directory, name).text, bytes, out, err));
  h5_set_integer(*out, "/", "format_version", version);
  return OK;
}

h5_file *h5_create_in_memory(void) {
  enum { MEMORY_STEP = 1 << 20 };
  h5_file *f = h5_allocate(NULL, "/dev/null/image"); /* No file can have the name. */
  if (f == NULL) return NULL;
  const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_fapl_core(options, MEMORY_STEP, false);
  f->id = H5Fcreate(f->path, H5F_ACC_TRUNC, H5P_DEFAULT, options);
  H5Pclose(options);
  return f;
}

bool h5_copy_image(h5_file *f, FILE *stream) {
  if (f->failure != OK || H5Fflush(f->id, H5F_SCOPE_LOCAL) < 0) return false;
  const ssize_t size = H5Fget_file_image(f->id, NULL, 0);
  void *image = size > 0 ? calloc((size_t)size, 1) : NULL;
  const bool is_copied = image != NULL && H5Fget_file_image(f->id, image, (size_t)size) == size;
  if (is_copied) fwrite(image, 1, (size_t)size, stream);
  free(image);
  return is_copied;
}

static void open_on_all(h5_file *f, bool writable) {
  const hid_t options = access_options(f->ranks);
  f->id = H5Fopen(f->draft != NULL ? f->draft : f->path, writable ? H5F_ACC_RDWR : H5F_ACC_RDONLY, options);
  H5Pclose(options);
}

/* posix_fallocate would write the whole file where the file system cannot reserve. */
static bool reserve_disk(const char *path) {
  const int file = open(path, O_WRONLY | O_CLOEXEC);
  struct stat about;
  const bool reserved = file >= 0 && fstat(file, &about) == 0 &&
                        (fallocate(file, 0, 0, about.st_size) == 0 || (errno != ENOSPC && errno != EDQUOT));
  if (file >= 0) close(file);
  return reserved;
}

status h5_reserve(h5_file *f, error *err) {
  if (f->id >= 0) {
    h5_expect_written(f, H5Fclose(f->id) >= 0 && reserve_disk(f->draft));
    f->id = H5I_INVALID_HID;
  }
  TRY(h5_check(f, err));
  open_on_all(f, true);
  h5_expect_written(f, f->id >= 0);
  return h5_check(f, err);
}

/* Under MPI-IO the flush is a sync on every rank. */
status h5_sync(h5_file *f, error *err) {
  errno = 0;
  h5_expect_written(f, H5Fflush(f->id, H5F_SCOPE_LOCAL) >= 0);
  if (comm_size(f->ranks) == 1) {
    int *descriptor = NULL;
    const bool found = H5Fget_vfd_handle(f->id, H5P_DEFAULT, (void **)&descriptor) >= 0;
    h5_expect_written(f, found && (fsync(*descriptor) == 0 || errno == EINVAL)); /* Not all can be synced. */
  }
  return h5_check(f, err);
}

status h5_publish(h5_file *f, error *err) {
  TRY(h5_check(f, err));
  if (comm_rank(f->ranks) == 0) h5_expect_written(f, rename(f->draft, f->path) == 0);
  TRY(h5_check(f, err));
  free(f->draft);
  f->draft = NULL;
  return OK;
}

/* Rank 0 tries alone first, since ranks that fail together in HDF5 may wait for each other. */
status h5_open(const comm *ranks, const char *path, bool writable, h5_file **out, error *err) {
  TRY(begin(ranks, path, false, out, err));
  h5_file *f = *out;
  if (access(path, writable ? R_OK | W_OK : R_OK) != 0) {
    f->failure = fail_at(&f->cause, BAD_INPUT, path, 0, "cannot open: %s", strerror(errno));
  } else if (comm_rank(ranks) == 0 && comm_size(ranks) > 1) {
    const hid_t options = access_options(NULL);
    const hid_t trial = H5Fopen(path, H5F_ACC_RDONLY, options);
    h5_expect_read(f, trial >= 0 && H5Fclose(trial) >= 0, "it as HDF5");
    H5Pclose(options);
  }
  TRY(h5_check(f, err));
  open_on_all(f, writable);
  h5_expect_read(f, f->id >= 0, "it as HDF5");
  return h5_check(f, err);
}

void h5_close(h5_file *f) {
  if (f == NULL) return;
  if (f->id >= 0) H5Fclose(f->id);
  if (f->draft != NULL && comm_rank(f->ranks) == 0) remove(f->draft);
  free(f->path);
  free(f->draft);
  free(f);
}
