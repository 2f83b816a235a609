/* The key `plasticity`, as a user meets it. */
#include "../support/program.h"

#include <stdlib.h>

ScratchSuite(plastic_runs);

/* A blast that breaks lossy rock under water, with local steps. */
static const char blast[] = "mesh:\n"
                            "  box: {x: [0, 2000], y: [0, 2000], bottom: -2000, padding: false,\n"
                            "        layers: [{group: 2, top: 500, size: 500}, {group: 1, top: 0, size: 500}]}\n"
                            "order: 2\n"
                            "end_time: 0.6\n"
                            "time_stepping: {rate: 2, clusters: 2}\n"
                            "materials:\n"
                            "  - {group: 1, rho: 2600, vp: 4000, vs: 2200, qp: 80, qs: 40}\n"
                            "  - {group: 2, rho: 1000, vp: 1500, vs: 0}\n"
                            "attenuation: {band: [0.5, 10]}\n"
                            "prestress: {xx: 20000 * z, yy: 24000 * z, zz: 26000 * z}\n"
                            "plasticity: {cohesion: 1e6, friction: 0.3 + x / 2e4}\n"
                            "sources:\n"
                            "  - {position: [900, 1100, -700], moment_tensor: {xy: 2e16, zz: 1e16},\n"
                            "     time_function: {gaussian: {center: 0.25, sigma: 0.05}}}\n"
                            "receivers: {interval: 0.01, points: {a: [1400, 600, -300]}}\n";

static const char *blast_to(const char *folder, const char *options) {
  write_text("blast.yaml", blast);
  return formatted("blast.yaml --output %s %s", folder, options);
}

static void expect_same_results(const char *folder) {
  static const char *const names[] = {"plastic_strain.csv", "receivers/a.csv"};
  for (int i = 0; i < COUNT_OF(names); i++)
    cr_expect_str_eq(read_text(formatted("%s/%s", folder, names[i])), read_text(formatted("whole/%s", names[i])));
}

Test(plastic_runs, have_the_same_bits_on_any_ranks_and_after_a_restart) {
  static const char *const precisions[] = {"--set precision=double", "--set precision=single"};
  const char *ranks = MPIRUN[0] != '\0' ? MPIRUN " 3" : "";
  for (int i = 0; i < COUNT_OF(precisions); i++) {
    const char *said = run_well(blast_to("whole", precisions[i])).err;
    expect_contains(said, "plasticity 384 cells");
    cr_expect_null(strstr(said, "yield at t = 0"), "%s", said);
    const char *strain = read_text("whole/plastic_strain.csv");
    expect_contains(strain, "cell,exx,eyy,ezz,exy,eyz,exz\n");
    cr_expect(count_lines(strain) > 10 && count_lines(strain) < 384, "%d lines", count_lines(strain));

    run_well(blast_to("cut", formatted("%s --set end_time=0.28 --set checkpoint.at_end=true", precisions[i])));
    cr_expect_str_neq(read_text("cut/plastic_strain.csv"), strain);
    const outcome o = run_after(ranks, blast_to("cut", formatted("%s --restart", precisions[i])));
    cr_assert_eq(o.status, 0, "%s", o.err);
    expect_same_results("cut");
    cr_assert_eq(system("rm -r whole cut"), 0);
  }
}

Test(plastic_runs, a_restart_refuses_other_values) {
  static const char *const changes[] = {"plasticity.cohesion=1.001e6", "plasticity.friction=0.3", "prestress.xz=1000",
                                        "plasticity.relaxation_time=0.031", "plasticity=null"};
  run_well(blast_to("out", "--set end_time=0.05 --set checkpoint.at_end=true"));
  for (int i = 0; i < COUNT_OF(changes); i++)
    expect_refusal(blast_to("out", formatted("--restart --set %s", changes[i])),
                   "other plasticity, or another prestress");
}

Test(plastic_runs, warn_of_rock_that_yields_at_rest) {
  expect_contains(run_well(blast_to("out", "--check --set 'prestress={zz: 1e7}'")).err,
                  "384 cell(s) from z = -1875 to -125 m yield at t = 0");
}

Test(plastic_runs, leave_out_rock_of_infinite_cohesion) {
  const char *arguments = blast_to("out", "--set end_time=0.05 --set 'plasticity.cohesion=1e9 / max(z + 500, 0)'");
  expect_contains(run_well(arguments).err, "plasticity 96 cells");
}

Test(plastic_runs, refuse_what_makes_no_sense) {
  expect_refusal(blast_to("out", "--set plasticity.cohesion=z"), "it must be 0 or more");
  expect_refusal(blast_to("out", "--set plasticity.friction=-0.1"), "the tangent of the angle");
  expect_refusal(blast_to("out", "--set plasticity.relaxation_time=-1"), "relaxation_time");
  expect_refusal(formatted("adjoint %s", blast_to("out", "--data records")), "an adjoint run cannot have plasticity");
  cr_expect_not(exists("out"));
}
