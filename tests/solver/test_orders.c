/* Cells of several orders, and cells that start late. test_convergence.c and test_energy.c have such cells too. */
#include "../cuda/coupled.h"
#include "mixing.h"
#include "scene.h"

#include "physics/anisotropy.h"

#include <math.h>
#include <omp.h>
#include <string.h>

static void create_rich(coupled *c, int order) {
  MUST(coupled_create(c, (coupled_size){.order = order, .bricks = 2, .ticks = 48}, "simd", &err));
  MUST(coupled_enrich(c, &err));
  MUST(coupled_weaken(c, &err));
}

static void finish(coupled *c) {
  MUST(coupled_start(c, &err));
  MUST(coupled_finish(c, &err));
}

Test(orders, cells_that_all_have_a_lower_one_give_the_bits_of_a_run_at_that_order) {
  coupled plain, lowered;
  create_rich(&plain, 2);
  create_rich(&lowered, 2);
  sources_of(&plain.problem)->count = sources_of(&lowered.problem)->count = 0;
  for (local_index cell = 0; cell < plain.mesh.cell_count; cell++) /* So that the noise alone makes it yield. */
    plain.rocks[cell].cohesion = lowered.rocks[cell].cohesion = 0;
  finish(&plain);
  lowered.problem.order = 4;
  lowered.problem.clusters = solver_describe(plain.solver).clusters;
  MUST(mix_orders(&lowered.problem, 1U << 2, &lowered.orders, &err));
  memset(lowered.orders, 2, (size_t)lowered.mesh.cell_count);
  finish(&lowered);
  cr_expect_eq(coupled_difference(&lowered, &plain), 0);
  cr_expect_eq(solver_describe(lowered.solver).flops, solver_describe(plain.solver).flops);
  coupled_free(&lowered);
  coupled_free(&plain);
}

static void evaluate_bump(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  (void)context, (void)cell;
  const double height = exp(-pow((position[2] + 500) / 200, 2));
  for (int u = 0; u < COMPONENTS; u++) values[u] = u < VX ? 0 : (u - VX + 1) * height;
}

/* A plane pulse in lossy rock, which is anisotropic and yields below, meets lossy water with a sponge. */
static scene *run_pulse(int order, unsigned lower) {
  enum { CELLS = 6 * 3 * 3 * 16 };
  const axis across = axis_even(3, 0, 375), z = axis_even(16, -1250, 750);
  const material rock = {ROCK.rho, ROCK.lambda, ROCK.mu, .qp = 10, .qs = 10};
  const scene_box box = {.axes = {across, across, z},
                         .media = {rock, {WATER.rho, WATER.lambda, .qp = 10}},
                         .bottom = BOUNDARY_ABSORBING,
                         .top = BOUNDARY_FREE_SURFACE};
  scene *s = scene_create(&box, order, 2, 0.45);
  static double stiffness[VX * VX], damping[CELLS];
  static plastic_rock rocks[CELLS];
  anisotropy_from_thomsen(ROCK.rho, &(thomsen){4000, 2200, 0.2, 0.1, 0.15, 35, 70}, stiffness);
  for (local_index cell = 0; cell < CELLS; cell++) {
    const double top = mesh_cell_bounds(&s->mesh, cell).high[2];
    if (top < -700) s->materials[cell] = anisotropy_material(ROCK.rho, stiffness);
    if (-700 < top && top < -200) rocks[cell] = (plastic_rock){20, 2e6, 0, {0}};
    damping[cell] = top > 200 ? 10 : 0;
  }
  s->problem.cfl = 0;
  s->problem.max_dt = 2e-3;
  use_attenuation(&s->problem, &s->terms, attenuation_over(0.5, 10, 3, 3));
  problem_use_term(&s->problem, &sponge_term, damping);
  problem_use_term(&s->problem, &plasticity_term, rocks);
  for (int i = 0; i < 12; i++) scene_add_receiver(s, (double[]){20 + 29 * i, 350 - 23 * i, -1130 + 140 * i});
  if (lower != 0) MUST(mix_orders(&s->problem, lower, &s->orders, &err));
  scene_start(s, &(field){.size = COMPONENTS, .evaluate = evaluate_bump});
  scene_finish(s);
  return s;
}

/* Destroys the first. */
static double misfit_to(scene *s, const scene *reference) {
  misfit m = {0};
  for (int64_t r = 0; r < receivers_of(&s->problem)->count; r++) {
    for (int64_t n = 0; n < s->taken[r]; n++) misfit_add(&m, scene_sample(s, r, n), scene_sample(reference, r, n), 1);
  }
  scene_destroy(s);
  return misfit_worst(m);
}

Test(orders, with_every_term_a_mixture_lies_between_its_orders) {
  scene *high = run_pulse(4, 0);
  const double low = misfit_to(run_pulse(2, 0), high), mixed = misfit_to(run_pulse(4, 1U << 2), high);
  cr_log_info("from order 4, order 2 differs by %.2g and their mixture by %.2g", low, mixed);
  cr_expect(mixed < 0.8 * low && low < 0.2, "%g and %g", mixed, low);
  scene_destroy(high);
}

Test(orders, threads_and_a_restart_change_no_bit_of_a_mixture_that_starts_late) {
  for (precision wanted = PRECISION_DOUBLE; wanted <= PRECISION_SINGLE; wanted++) {
    coupled runs[2];
    for (int i = 0; i < 2; i++) {
      create_rich(&runs[i], 4);
      runs[i].problem.precision = wanted;
      MUST(coupled_mix(&runs[i], &err));
      MUST(coupled_compensate(&runs[i], &err));
      MUST(coupled_delay(&runs[i], &err));
      MUST(coupled_start(&runs[i], &err));
    }
    MUST(solver_advance(runs[0].solver, 2 * lts_sync_period(&runs[0].clusters), &err));
    MUST(coupled_resume(&runs[1], &runs[0], &err));
    for (int i = 0; i < 2; i++) {
      omp_set_num_threads(2 - i);
      MUST(coupled_finish(&runs[i], &err));
    }
    cr_expect_eq(coupled_difference(&runs[1], &runs[0]), 0);
    cr_expect_arr_eq(runs[1].rows, runs[0].rows, (size_t)runs[0].row_count * sizeof *runs[0].rows);
    for (int i = 0; i < 2; i++) coupled_free(&runs[i]);
  }
}

Test(starts, a_cell_rests_until_its_own_and_its_updates_count_from_then) {
  coupled c;
  create_rich(&c, 2);
  MUST(coupled_delay(&c, &err));
  MUST(coupled_start(&c, &err));
  const lts_clusters *clusters = &c.clusters;
  int64_t updates = 0, waiting = 0, moving = 0;
  for (int64_t tick = 0; tick < solver_describe(c.solver).end_tick; tick++) {
    cr_assert_eq(solver_describe(c.solver).cell_updates, updates);
    for (local_index cell = 0; cell < c.mesh.cell_count; cell++) {
      updates += tick >= clusters->start[cell] && tick % clusters->period[clusters->of_cell[cell]] == 0;
      if (tick % lts_sync_period(clusters) != 0) continue;
      double values[COMPONENTS];
      MUST(solver_values(c.solver, 1, &(mesh_point){cell, {0.1, 0.2, 0.3, 0.4}}, values, &err));
      cr_assert(tick > clusters->start[cell] || values[VZ] == 0, "cell %d moves at tick %d", cell, (int)tick);
      waiting += tick > 0 && tick <= clusters->start[cell];
      moving += values[VZ] != 0;
    }
    MUST(solver_advance(c.solver, 1, &err));
  }
  cr_expect(waiting > c.mesh.cell_count && moving > c.mesh.cell_count);
  coupled_free(&c);
}

Test(starts, are_refused_for_a_source_and_for_an_initial_field) {
  for (int has_source = 0; has_source < 2; has_source++) {
    coupled c;
    error err;
    create_rich(&c, 2);
    cr_assert_eq(coupled_delay(&c, &err), OK);
    c.at_rest = has_source;
    if (has_source) c.clusters.start[c.sources[0].place.cell] = (int32_t)lts_sync_period(&c.clusters);
    cr_expect(coupled_start(&c, &err) == FAILED && strstr(err.message, " start") != NULL, "%s", err.message);
    coupled_free(&c);
  }
}
