/* The three reference cases against the seismograms that SeisSol 1.3.2 gives for them at order 6, in double, with
 * global steps. The tolerances are those of the cases' README. */
#include "../support/program.h"
#include "records.h"

#include "config/config.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define REFERENCE SHARED_DIR "/reference"

static const char *const cases[] = {"layered", "earth-air", "ocean"};
static const double SAME_SCHEME = 1e-6, LOCAL_STEPS = 1e-2, SINGLE = 1e-3;
static const double UTM_SHIFT[3] = {654321.25, 6712345.75, 0};

ScratchSuite(reference);

static void need_cases(void) {
  if (!exists(REFERENCE)) cr_skip_test("the reference cases are not in %s", REFERENCE);
}

/* Returns the folder of seismograms. */
static const char *run_case(const char *name, const char *folder, const char *settings) {
  run_well(formatted("'%s/%s/config.yaml' --output %s/%s %s", REFERENCE, name, name, folder, settings));
  return formatted("%s/%s/receivers", name, folder);
}

static void expect_within(const char *name, const char *what, double misfit, double tolerance) {
  cr_log_info("%-9s %-32s misfit %.1e, at most %.0e", name, what, misfit, tolerance);
  cr_expect_leq(misfit, tolerance, "%s, %s: the misfit is %.3e", name, what, misfit);
}

static void compare_with_seissol(const char *what, const char *settings, double tolerance, bool local_steps) {
  need_cases();
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const char *found = run_case(cases[i], "out", settings);
    const double gain = json_number(read_text(formatted("%s/../summary.json", found)), "lts_speedup");
    cr_expect_eq(gain > 1.1, local_steps, "%s has an LTS gain of %g", cases[i], gain);
    expect_within(cases[i], what, worst_misfit(found, formatted("%s/%s/expected", REFERENCE, cases[i]), 1), tolerance);
  }
}

Test(reference, as_it_is) { compare_with_seissol("as it is", "", SAME_SCHEME, false); }

Test(reference, single) { compare_with_seissol("single", "--set precision=single", SAME_SCHEME + SINGLE, false); }

Test(reference, rate_3) { compare_with_seissol("rate 3", "--set time_stepping.rate=3", LOCAL_STEPS, true); }

Test(reference, rate_auto) { compare_with_seissol("rate auto", "--set time_stepping.rate=auto", LOCAL_STEPS, true); }

/* The two files hold one mesh, which the cheapest order shows as well as any. */
Test(reference, gmsh_gives_what_puml_gives) {
  need_cases();
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const char *puml = run_case(cases[i], "puml", "--set order=2");
    const char *gmsh = run_case(cases[i], "gmsh", "--set order=2 --set mesh.file=mesh.msh");
    expect_within(cases[i], "mesh.msh against mesh.h5", worst_misfit(gmsh, puml, 1), 1e-9);
  }
}

/* Among the nodes of a text Gmsh file, those lines are coordinates that have three numbers, after an id in 2.2. */
static void write_moved_mesh(const char *from, const char *to) {
  const char *text = read_text(from), *first = strstr(text, "$Nodes"), *last = strstr(text, "$EndNodes");
  const int ids = strstr(text, "$MeshFormat\n2.2") != NULL;
  FILE *file = fopen(to, "w");
  cr_assert_not_null(file);
  for (const char *at = text; *at != '\0'; at = strchr(at, '\n') + 1) {
    const char *line = formatted("%.*s", (int)strcspn(at, "\n"), at);
    double v[5];
    if (first < at && at < last && sscanf(line, "%lf %lf %lf %lf %lf", v, v + 1, v + 2, v + 3, v + 4) == ids + 3) {
      line = formatted("%s%.17g %.17g %.17g", ids ? formatted("%.0f ", v[0]) : "", v[ids] + UTM_SHIFT[0],
                       v[ids + 1] + UTM_SHIFT[1], v[ids + 2] + UTM_SHIFT[2]);
    }
    fprintf(file, "%s\n", line);
  }
  cr_assert_eq(fclose(file), 0);
}

static const char *moved_point(const char *path, const node *point) {
  double p[3];
  config_numbers(point, p);
  return formatted(" --set %s=[%.17g,%.17g,%.17g]", path, p[0] + UTM_SHIFT[0], p[1] + UTM_SHIFT[1],
                   p[2] + UTM_SHIFT[2]);
}

/* The settings that move a case's points, and make its source `scale` times as strong: a magnitude of 7. */
static const char *moved_settings(const char *name, double *scale) {
  tree config;
  error err;
  cr_assert_eq(config_read(formatted("%s/%s/config.yaml", REFERENCE, name), NULL, 0, &config, &err), OK);
  const node *source = node_find(config.root, "sources")->first, *tensor = node_find(source, "moment_tensor");
  const char *settings = moved_point("sources.0.position", node_find(source, "position"));
  for (const node *p = node_find(node_find(config.root, "receivers"), "points")->first; p != NULL; p = p->next) {
    settings = formatted("%s%s", settings, moved_point(formatted("receivers.points.%s", p->key), p));
  }
  double squares = 0;
  for (const node *m = tensor->first; m != NULL; m = m->next)
    squares += (m->key[0] == m->key[1] ? 1 : 2) * m->number * m->number;
  *scale = pow(10, 1.5 * 7 + 9.1) / sqrt(squares / 2);
  for (const node *m = tensor->first; m != NULL; m = m->next) {
    settings = formatted("%s --set sources.0.moment_tensor.%s=%.17g", settings, m->key, *scale * m->number);
  }
  tree_free(&config);
  return settings;
}

Test(reference, rate_2_at_magnitude_7_in_utm_coordinates) {
  need_cases();
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_moved_mesh(formatted("%s/%s/mesh.msh", REFERENCE, cases[i]), "moved.msh");
    double scale = 0;
    const char *settings =
        formatted("%s --set \"mesh.file=$PWD/moved.msh\" --set time_stepping.rate=2", moved_settings(cases[i], &scale));
    const char *in_double = run_case(cases[i], "double", settings);
    const char *in_single = run_case(cases[i], "single", formatted("%s --set precision=single", settings));
    const char *expected = formatted("%s/%s/expected", REFERENCE, cases[i]);
    expect_within(cases[i], "UTM, Mw 7, mesh.msh, rate 2", worst_misfit(in_double, expected, scale), LOCAL_STEPS);
    expect_within(cases[i], "UTM, Mw 7, single against double", worst_misfit(in_single, in_double, 1), SINGLE);
  }
}

Test(reference, the_demo_passes_its_check_without_warnings) {
  cr_expect_str_eq(run_well("'" SOURCE_DIR "/configs/demo.yaml' --check --output out").err, "");
}
