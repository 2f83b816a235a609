/* Other people's files, against the figures in the README of the shared folder. */
#include "support.h"

#include "earth/map_keys.h"
#include "earth/medium_parts.h"
#include "grids/heights.h"

#include <unistd.h>

#define MODELS SHARED_DIR "/data/models/"

static void enter(void) {
  scratch_enter();
  if (access(MODELS, R_OK) != 0) cr_skip_test("%s is absent", MODELS);
}

TestSuite(samples, .init = enter, .fini = support_leave);

typedef struct figures {
  int64_t missing;
  double least, most, mean;
} figures;

static figures figures_of(const grid *g, int component) {
  figures f = {.least = INFINITY, .most = -INFINITY};
  for (int64_t n = 0; n < grid_node_count(g); n++) {
    const double value = g->values[n * g->components + component];
    f.least = fmin(f.least, value);
    f.most = fmax(f.most, value);
    f.missing += isnan(value) != 0;
    f.mean += isnan(value) ? 0 : value;
  }
  f.mean /= (double)(grid_node_count(g) - f.missing);
  return f;
}

Test(samples, elevation_in_text) {
  static const struct {
    const char *name;
    int64_t columns, rows;
    figures is;
  } files[] = {{"hugo_site.asc", 76, 55, {2028, 1660, 1711, 1689.57}},
               {"srtm_front_range.asc", 144, 144, {0, 2186, 3345, 2727.39}},
               {"west_bijou_gully.asc", 43, 89, {2739, 1680.779, 1725.433, 1708.48}},
               {"topo.xyz", 46, 36, {.least = -4907, .most = 1462}},
               {"mont_blanc.xyz", 59, 29, {.least = 378.966, .most = 4626.503}}};
  for (int i = 0; i < COUNT_OF(files); i++) {
    heights h = {.height_unit = 1};
    error err = {{0}};
    const bool esri = strstr(files[i].name, ".asc") != NULL;
    node metres = {.key = "coordinates", .choice = 1};
    const node settings = {.kind = NODE_MAP, .first = &metres};
    const grid_request request = {.path = formatted(MODELS "%s", files[i].name),
                                  .given = grid_overrides_read(&settings)};
    cr_assert_eq((esri ? heights_read_ascii : heights_read_xyz)(&request, &h, &err), OK, "%s", err.message);
    const figures f = figures_of(&h.nodes, 0), *is = &files[i].is;
    cr_expect(h.nodes.axes[0].count == files[i].columns && h.nodes.axes[1].count == files[i].rows);
    cr_expect_eq(f.missing, is->missing);
    expect_near(f.least, is->least, 1e-3);
    expect_near(f.most, is->most, 1e-3);
    if (esri) expect_near(f.mean, is->mean, 0.006);
    heights_free(&h);
  }
}

static void expect_height(const char *top, double x, double y, const char *more, double height, double tolerance) {
  const field *e = open_elevation(top, (const double[]){x - 1, x + 1, y - 1, y + 1}, more);
  cr_assert_not_null(e, "%s", message());
  expect_near(elevation_at(e, x, y), height, tolerance);
}

Test(samples, elevation_at_known_points) {
  expect_height(MODELS "HI_topo_04.nc", 0, 0, "projection: {origin: [-155.75, 19.5]}", 2804, 1e-3);
  expect_height(MODELS "tut_bathy.nc", 0, 0, "projection: {origin: [-64.833333, 32.25]}", -89, 0.1);
  expect_height(MODELS "srtm_front_range.asc", 0, 0, "projection: {origin: [-105.56, 40.1625]}", 3345, 1e-3);
  expect_height(MODELS "hugo_site.asc", 595, 65, "", 1711, 0);
  expect_height(MODELS "west_bijou_gully.asc", 559790.5, 4380479.5, "", 1725.433, 1e-3);
  expect_height(MODELS "topo.xyz", -145874, 215718, "", -187, 0);
  expect_height(MODELS "mont_blanc.xyz", 304070, 5056902, "", 1686.927, 1e-6);
  expect_height(MODELS "mont_blanc.xyz", 381655, 5052948, "", 3022.511, 1e-6);
  expect_refusal(open_elevation(MODELS "srtm_front_range.asc", (double[]){0, 900, 0, 900}, ""),
                 "seems to be in degrees");
  expect_refusal(open_elevation(MODELS "hugo_site.asc", (double[]){0, 760, 0, 550}, ""), "has no data at");
}

Test(samples, tables) {
  const speeds ak135 = sample_at(open_medium("file: " MODELS "ak135.tvel", 1, ""), 0, 0, -100e3);
  cr_expect(fabs(ak135.vp - 8047.65) < 0.01 && fabs(ak135.vs - 4495.29) < 0.01 && fabs(ak135.rho - 3359.16) < 0.01);
  const speeds prem = sample_at(open_medium("file: " MODELS "prem.nd", 1, ATTENUATION), 0, 0, -100e3);
  cr_expect(fabs(prem.vp - 8064.61) < 0.01 && fabs(prem.vs - 4462.04) < 0.01 && fabs(prem.rho - 3372.54) < 0.01);
  cr_expect(fabs(prem.qp - 195) < 1e-9 && fabs(prem.qs - 80) < 1e-9);
  const medium *whole = open_medium("file: " MODELS "prem.nd, datum: 6371000", 1, "");
  expect_near(sample_at(whole, 0, 0, 2000e3).vs, 0, 0);
  cr_expect(whole->data.nodes.axes[2].count == 88 && whole->data.nodes.axes[2].at[87] == 6371e3);

  const medium *m = open_medium("file: " MODELS "northridge.vel", 1, ATTENUATION);
  const speeds top = sample_at(m, 0, 0, -5);
  cr_expect(fabs(top.vp - 1500) < 1e-9 && fabs(top.vs - 425) < 1e-9 && fabs(top.qs - 21.25) < 1e-9);
  expect_near(sample_at(m, 0, 0, -29999).vs, 3800, 1e-9);
  expect_near(sample_at(m, 0, 0, -30001).vp, 7800, 1e-9);
}

Test(samples, grids) {
  const medium *m = open_medium("file: " MODELS "sulawesi_bmkg.nc", 700e3, "");
  const speeds at = sample_at(m, -9751.438, -83458.75, -38000);
  expect_near(at.rho, 3349.17, 0.01);
  expect_near(at.rho * at.vs * at.vs, 5.23878e10, 1e5);
  cr_expect(grid_node_count(&m->data.nodes) == 32 * 32 * 17 && !m->data.below_ground);
  expect_near(figures_of(&m->data.nodes, 0).least, 2474.02, 0.01);
  double slowest = INFINITY, fastest = 0;
  for (int64_t n = 0; n < grid_node_count(&m->data.nodes); n++) {
    const material stuff = medium_at_node(m, n);
    slowest = fmin(slowest, speeds_of(&stuff).vs);
    fastest = fmax(fastest, speeds_of(&stuff).vp);
  }
  expect_near(slowest, 1800, 0.01);
  expect_near(fastest, 8800, 0.01);

  const char *map = "projection: {origin: [-119.7, 46.4]}";
  expect_refusal(open_medium("file: " MODELS "pnw10_vs.nc", 1, map), "has vs, and no vp or density");
  m = open_medium("file: " MODELS "pnw10_vs.nc, relations: brocher", 500e3, map);
  expect_near(sample_at(m, 0, 0, -37500).vs, 4510, 0.1);
  const figures f = figures_of(&m->data.nodes, 0);
  cr_expect(grid_node_count(&m->data.nodes) == 21 * 59 * 53 && m->data.below_ground);
  expect_near(f.least, 2088, 0.01);
  expect_near(f.mean, 3679.02, 0.01);
}
