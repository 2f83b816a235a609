/* Writes the values of a new file from a thread of its own, while the caller goes on.
 *
 * That thread calls neither HDF5, which is not safe for it, nor MPI. The caller lays the file out, and trades the rows
 * as h5_rows.h does, so that each rank holds one run of each dataset. The thread puts those bytes where HDF5 has made
 * room for them. So the file is the one that h5_write_items_by makes.
 *
 * What returns a status is collective. */
#pragma once

#include "hdf5/h5_rows.h"

typedef struct h5_writer h5_writer;

h5_writer *h5_writer_create(void); /* NULL if memory runs out. */

/* Keeps a copy of this rank's share of a dataset, in a file that has been reserved. The last file must be finished. */
status h5_writer_take(h5_writer *w, h5_file *f, const char *name, h5_items items, h5_mover from, error *err);

/* Collective. Takes the file over, and begins to write those copies. */
void h5_writer_start(h5_writer *w, h5_file *f);

bool h5_writer_has_file(const h5_writer *w); /* One that is not finished. The same on all ranks. */
bool h5_writer_is_busy(const h5_writer *w);  /* On this rank. */

/* Waits for the values, and publishes the file. After a failure on any rank, nothing is left of it. */
status h5_writer_finish(h5_writer *w, error *err);

void h5_writer_destroy(h5_writer *w); /* Drops a file that is not finished. Accepts NULL. */
