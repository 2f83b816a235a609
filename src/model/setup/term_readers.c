#include "setup/model.h"

#include "base/alloc.h"

extern const term_reader sponge_reader, plasticity_reader;
const term_reader *const term_readers[MAX_TERM_READERS + 1] = {&sponge_reader, &plasticity_reader};

static status read_one(const term_reader *reader, const node *keys, model *m, read_term *out, error *err) {
  const comm *ranks = m->problem.ranks;
  if (!physics_has_term(m->problem.physics, reader->term))
    return fail(err, FAILED, "the term %s is missing from the list in src/physics/physics.c", reader->term->name);
  const int64_t width = 1 + reader->further_numbers;
  out->numbers = alloc_array(m->mesh.cell_count * width, sizeof *out->numbers);
  TRY(comm_agree(ranks, out->numbers != NULL ? OK : fail_memory(err), err));
  TRY(reader->read(keys, m, out->numbers, err));
  problem_use_term(&m->problem, reader->term, out->numbers);
  int64_t cells = 0;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) cells += out->numbers[cell * width] > 0;
  out->cells = comm_reduce_integer(ranks, COMM_SUM, cells);
  return OK;
}

status model_read_terms(const node *config, model *m, error *err) {
  for (int n = 0; term_readers[n] != NULL; n++) {
    const node *keys = node_find(config, term_readers[n]->key);
    if (keys != NULL) TRY(read_one(term_readers[n], keys, m, &m->physics.terms[n], err));
  }
  return OK;
}
