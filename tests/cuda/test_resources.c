/* What nvcc made of the solver's kernels. record-resources kept its report on each program in LOG_DIR. */
#include "base/numbers.h"
#include "kernels/programs.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tensorgen/cuda.h>

typedef struct multiprocessor {
  const char *name;
  int shared_bytes;
} multiprocessor;

/* From the table of compute capabilities in the CUDA programming guide, and cuda_occupancy.h. */
static const multiprocessor cards[] = {{"sm_80", 164 << 10}, {"sm_90", 228 << 10}};
enum { REGISTERS = 65536, THREADS = 2048, WARP = 32, REGISTER_UNIT = 256, SHARED_UNIT = 128, SHARED_RESERVE = 1024 };

typedef struct usage {
  int registers, spilt_bytes, stack_bytes;
} usage;

static int number_before(const char *line, const char *words) {
  const char *end = strstr(line, words);
  if (end == NULL) return 0;
  while (end > line && end[-1] != ' ') end--;
  return (int)strtol(end, NULL, 10);
}

/* A kernel's part of the report covers the functions that it calls, and ends where the next kernel's begins. */
static usage usage_of(const tg_kernel *k, const multiprocessor *card) {
  char path[1024], symbol[256], line[4096];
  snprintf(path, sizeof path, "%s/%s.resources", LOG_DIR, k->program->name);
  snprintf(symbol, sizeof symbol, "%s_%s_kernel", k->program->name, k->name);
  FILE *log = fopen(path, "r");
  cr_assert_not_null(log, "cannot read %s", path);
  usage u = {0};
  bool inside = false, told_of_spills = false;
  while (fgets(line, sizeof line, log) != NULL) {
    if (strstr(line, "Compiling entry function") != NULL) inside = strstr(line, symbol) && strstr(line, card->name);
    if (!inside) continue;
    told_of_spills |= strstr(line, " bytes spill stores") != NULL;
    u.registers += number_before(line, " registers");
    u.spilt_bytes += number_before(line, " bytes spill stores") + number_before(line, " bytes spill loads");
    u.stack_bytes += number_before(line, " bytes stack frame");
  }
  fclose(log);
  cr_assert(u.registers > 0 && told_of_spills, "%s says nothing of %s for %s", path, k->name, card->name);
  return u;
}

static int round_up(int n, int unit) { return (int)divide_up(n, unit) * unit; }

/* Each quarter of a multiprocessor has registers of its own. */
static int resident_blocks(const tg_device_kernel *k, usage u, const multiprocessor *card) {
  const int warps = round_up(k->threads, WARP) / WARP;
  const int by_registers = REGISTERS / 4 / round_up(u.registers * WARP, REGISTER_UNIT) * 4 / warps;
  const int by_shared = card->shared_bytes / round_up(k->shared_bytes + SHARED_RESERVE, SHARED_UNIT);
  return min_int(min_int(by_registers, by_shared), THREADS / WARP / warps);
}

static void for_each_program(void (*check)(const tg_program *p, int order)) {
  int checked = 0;
  for (const kernel_set *set = kernel_sets; set < kernel_sets + kernel_set_count; set++) {
    if (strcmp(set->waves->backend, "cuda") != 0 || strcmp(set->waves->arch, "fused") != 0) continue;
    check(set->waves, set->order);
    checked++;
  }
  cr_assert_gt(checked, 0);
}

/* Each program is compiled for one card, which ends its name unless it is sm_90. */
static const char *card_of(const tg_program *p) {
  const char *card = strstr(p->name, "sm_");
  return card != NULL ? card : "sm_90";
}

static void check_usage(const tg_program *p, int order) {
  for (const tg_kernel *k = p->kernels; k < p->kernels + p->kernel_count; k++) {
    for (size_t c = 0; c < sizeof cards / sizeof cards[0]; c++) {
      if (strcmp(card_of(p), cards[c].name) != 0) continue;
      const usage u = usage_of(k, &cards[c]);
      const int blocks = resident_blocks(k->device, u, &cards[c]);
      if (strstr(k->name, "update") != NULL) {
        cr_log_info("%s %s %s: %d registers, %d bytes spilt, %d of stack, %d shared, %d blocks", p->name, k->name,
                    cards[c].name, u.registers, u.spilt_bytes, u.stack_bytes, k->device->shared_bytes, blocks);
      }
      if (strstr(k->name, "_reverse") != NULL) { /* It holds the solution and its adjoint at once. */
        cr_log_info("%s %s %s: %d bytes spilt, %d shared, %d blocks", p->name, k->name, cards[c].name, u.spilt_bytes,
                    k->device->shared_bytes, blocks);
        cr_expect_geq(blocks, 1, "%s %s does not fit %s", p->name, k->name, cards[c].name);
        continue;
      }
      const int most_spilt = strstr(k->name, "update") != NULL ? 0 : 16; /* Two registers, there and back. */
      cr_expect(u.spilt_bytes <= most_spilt || order < 4 || order > 6, "%s %s spills on %s", p->name, k->name,
                cards[c].name);
      cr_expect_geq(blocks, 2, "%s %s has %d resident on %s", p->name, k->name, blocks, cards[c].name);
    }
  }
}

Test(resources, no_spills_at_orders_4_to_6_and_two_resident_blocks) { for_each_program(check_usage); }

/* An update reads and writes the solution. On each face it reads and writes what is sent, and what is kept. */
static void check_bytes(const tg_program *p, int order) {
  const int face_rows = order * (order + 1) / 2, rows = face_rows * (order + 2) / 3, most_coefficients = 64;
  const struct {
    const char *name;
    int columns, face_columns;
  } updates[] = {{"elastic_update", 9, 3}, {"acoustic_update", 4, 1}};
  for (int i = 0; i < 2; i++) {
    const tg_kernel *k = tg_find_kernel(p, updates[i].name);
    const int state = 2 * (updates[i].columns * rows + 4 * 2 * updates[i].face_columns * face_rows) * p->real_bytes;
    cr_expect(state <= k->cost.bytes && k->cost.bytes <= state + most_coefficients * p->real_bytes,
              "%s %s is said to need %d bytes, and its state is %d", p->name, k->name, (int)k->cost.bytes, state);
    const double ratio = (double)k->device->bytes_moved / (double)k->cost.bytes;
    cr_log_info("%s %s moves %.2f times the %d bytes that it must", p->name, k->name, ratio, (int)k->cost.bytes);
    /* One exception: at order 2 in single, a fluid's slot is 12 bytes, and memory moves in sectors of 32. */
    const bool tiny_slots = updates[i].face_columns * face_rows * p->real_bytes == 12;
    cr_expect(ratio >= 1 && ratio <= (tiny_slots ? 1.4 : 1.3), "%s %s: %.2f", p->name, k->name, ratio);
  }
}

Test(resources, an_update_moves_little_more_than_it_must) { for_each_program(check_bytes); }
