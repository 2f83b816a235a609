#include "sample.h"

#include "scratch.h"

static const char sample[] =
    /*  1 */ "mesh:\n"
             /*  2 */ "  box:\n"
             /*  3 */ "    x: [-1000, 1000]\n"
             /*  4 */ "    y: [-1500, 1500]\n"
             /*  5 */ "    bottom: -2000\n"
             /*  6 */ "    layers:\n"
             /*  7 */ "      - {group: 2, top: 1000, size: 500}\n"
             /*  8 */ "      - {group: 1, top: 0, size: 1000}\n"
             /*  9 */ "    padding: false\n"
             /* 10 */ "order: 4\n"
             /* 11 */ "end_time: 0.5\n"
             /* 12 */ "time_stepping: {rate: 2}\n"
             /* 13 */ "materials:\n"
             /* 14 */ "  - {group: 1, rho: 2500, vp: 4000, vs: 2000}\n"
             /* 15 */ "  - {group: 2, rho: 1.25, vp: 340, vs: 0}\n"
             /* 16 */ "sources:\n"
             /* 17 */ "  - position: [30, 70, -900]\n"
             /* 18 */ "    moment_tensor: {xx: 1e12, yy: 2e12, zz: 3e12, xy: 4e12, yz: 5e12, xz: 6e12}\n"
             /* 19 */ "    time_function: {gaussian: {center: 0.25, sigma: 0.05}}\n"
             /* 20 */ "receivers:\n"
             /* 21 */ "  interval: 0.01\n"
             /* 22 */ "  points:\n"
             /* 23 */ "    ground: [200, 300, 0]\n"
             /* 24 */ "    air: [200, 300, 50]\n";

void write_sample(const char *path, const char *old, const char *new_text) {
  const char *at = strstr(sample, old);
  cr_assert_not_null(at, "the sample has no \"%s\"", old);
  write_text(path, formatted("%.*s%s%s", (int)(at - sample), sample, new_text, at + strlen(old)));
}
