#include "comm/cores.h"

#include <criterion/criterion.h>

/* Each rank's CPUs are the bits of a number. */
static int share(const unsigned *bits, int count, int mine, int quota) {
  cpu_set_t masks[8];
  for (int i = 0; i < count; i++) {
    CPU_ZERO(&masks[i]);
    for (size_t cpu = 0; cpu < 32; cpu++) {
      if (bits[i] >> cpu & 1) CPU_SET(cpu, &masks[i]);
    }
  }
  return cores_share(masks, count, mine, quota);
}

Test(cores, ranks_divide_what_they_are_bound_to) {
  const unsigned unbound[] = {0x3f, 0x3f, 0x3f, 0x3f, 0x3f, 0x3f, 0x3f}, sockets[] = {0x00ff, 0xff00, 0x00ff};
  const int expected[] = {6, 3, 2, 1, 1, 1, 1};
  for (int count = 1; count <= 7; count++) cr_expect_eq(share(unbound, count, count - 1, 64), expected[count - 1]);
  cr_expect(share(sockets, 3, 0, 64) == 4 && share(sockets, 3, 1, 64) == 8 && share(sockets, 3, 2, 64) == 4);
  cr_expect_eq(share((const unsigned[]){1, 2}, 2, 1, 64), 1);
}

Test(cores, a_quota_is_divided_too) {
  const unsigned unbound[] = {0xffff, 0xffff};
  cr_expect(share(unbound, 1, 0, 3) == 3 && share(unbound, 2, 0, 5) == 2 && share(unbound, 2, 0, 1) == 1);
}
