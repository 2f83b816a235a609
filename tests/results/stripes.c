/* A large file must be born of MPI_File_open with hints, and never be made anew: Lustre fixes its stripes then. MPI's
 * profiling interface lets this watch the call. */
#include "../comm/check.h"

#include "hdf5/h5_file.h"

#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static long stripes;  /* That the last creation asked for. */
static int born = -1; /* The file that it made. While that is open, no other gets its inode. */

int MPI_File_open(MPI_Comm group, const char *name, int mode, MPI_Info hints, MPI_File *file) {
  const bool creates = (mode & MPI_MODE_CREATE) != 0 && access(name, F_OK) != 0;
  const int result = PMPI_File_open(group, name, mode, hints, file);
  if (!creates || hints == MPI_INFO_NULL) return result;
  static const char *const keys[] = {"striping_factor", "stripe_width"};
  for (int i = 0; i < 2; i++) {
    char value[16] = "";
    int found = 0;
    MPI_Info_get(hints, keys[i], sizeof value - 1, value, &found);
    if (found) stripes = strtol(value, NULL, 10);
  }
  born = open(name, O_RDONLY | O_CLOEXEC);
  return result;
}

/* Returns the stripes that rank 0 asked for. */
static int64_t write_file(const comm *ranks, double claimed_bytes) {
  static const char path[] = "striped.h5";
  h5_file *f = NULL;
  error err;
  stripes = 0;
  CHECK(h5_create(ranks, path, claimed_bytes, &f, &err) == OK);
  h5_add_dataset(f, "a", (h5_shape){H5_DOUBLE, 1, {1000}}, NULL);
  CHECK(h5_reserve(f, &err) == OK && access(path, F_OK) != 0);
  CHECK(h5_publish(f, &err) == OK);
  h5_close(f);
  struct stat first, last;
  if (stripes > 0) {
    CHECK(fstat(born, &first) == 0 && stat(path, &last) == 0 && first.st_ino == last.st_ino && last.st_size > 8000);
    close(born);
  }
  if (comm_rank(ranks) == 0) remove(path);
  return comm_reduce_integer(ranks, COMM_SUM, stripes);
}

void check_all(comm *ranks) {
  CHECK(write_file(ranks, 1e8) == 0);
  CHECK(write_file(ranks, 2.5e9) == 2);
  CHECK(write_file(ranks, 2e11) == comm_size(ranks));
  h5_file *f = NULL;
  error err;
  CHECK(h5_create(ranks, "absent/striped.h5", 2e11, &f, &err) == FAILED);
  h5_close(f);
}
