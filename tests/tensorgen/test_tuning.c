/* The options that fit a kernel to a GPU, as text in and text out. The numbers are worked out without the compiler. */
#include "compiling.h"

CompilerSuite(tuning);

/* Four sums of a gathered record, which leave their stage transposed. */
static const char faces[] = "batched x[4, 3, 5], y[4, 5], w; pool p[3, 5]; map m[4];"
                            "module a { kernel k(read x, w; read p via m; write y) { local t[4, 3, 5];"
                            "for f in 0..3 { t[f, i, r] = w * x[f, i, r] * p(m[f])[i, r]; }"
                            "y[f, r] = sum[i](t[f, i, r]); } }"
                            "module b { kernel k(readwrite w) { w = 2 * w; } }";

static compile_request on_gpu(const char *text, const char *const *setting) {
  compile_request request = request_for(text);
  request.backend = "cuda";
  request.tunings = setting;
  request.tuning_count = setting != NULL;
  return request;
}
#define TUNED(text, setting) on_gpu((text), (const char *const[]){(setting)})

static void expect_refusal(compile_request request, const char *message) {
  const char *error = try_to_compile(request).error;
  cr_expect(error != NULL && strstr(error, message) != NULL, "wanted \"%s\", got \"%s\"", message,
            error ? error : "none");
}

Test(tuning, a_setting_reaches_all_kernels_or_those_that_it_names) {
  cr_expect_eq(count_of(compiled(TUNED(faces, "threads=64,resident=3")).source, "TG_KERNEL(64, 3)"), 2);
  cr_expect_eq(count_of(compiled(TUNED(faces, "k:threads=64")).source, "TG_KERNEL(64, 8)"), 2);
  cr_expect_eq(count_of(compiled(TUNED(faces, "b_k:threads=64")).source, "TG_KERNEL(64, 8)"), 1);
}

Test(tuning, only_keeps_the_kernels_that_it_names) {
  compile_request request = request_for(faces);
  request.only = "b_k,b_k";
  const program *p = compiled(request).program;
  cr_assert_eq(p->kernels.count, 1);
  cr_expect_str_eq(p->kernels.at[0]->name, "b_k");
  request.only = "b_k,k";
  expect_refusal(request, "the kernel 'k'");
}

Test(tuning, what_makes_no_sense_is_refused) {
  const char *const cases[][2] = {
      {"thread=64", "no key 'thread'"},       {"threads", "from 32 to 1024"}, {"merge=", "merge=N"},
      {"threads=64x", "from 32 to 1024"},     {"merge=2", "from 0 to 1"},     {"threads=48", "multiple of 32"},
      {"width=3", "a power of two"},          {"c_k:merge=0", "'c_k'"},       {"merge=0,", "no key ''"},
      {":merge=0", "which the program lacks"}};
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) expect_refusal(TUNED(faces, cases[i][0]), cases[i][1]);
  compile_request request = TUNED(faces, "threads=96");
  request.gpu = "gfx90a";
  expect_refusal(request, "multiple of 64 on gfx90a");
  request.gpu = "sm_70";
  expect_refusal(request, "unknown GPU 'sm_70'");
  request.backend = "simd";
  expect_refusal(request, "are for the back ends cuda and hip");
}

Test(tuning, a_card_that_cannot_fetch_ahead_is_not_asked_to) {
  compile_request request = on_gpu(faces, NULL);
  const char *const parts[] = {"tg_copy_later", "tg_finish_copies", "tg_prefetch_together"};
  for (int i = 0; i < 3; i++) cr_expect_gt(count_of(compiled(request).source, parts[i]), 0, "%s", parts[i]);
  request.gpu = "gfx90a";
  for (int i = 0; i < 3; i++) cr_expect_eq(count_of(compiled(request).source, parts[i]), 0, "%s", parts[i]);
}

/* A transposition through shared memory, of so many rows of 33 doubles. */
static int width_for(int rows, const char *gpu) {
  compile_request request = on_gpu(formatted("batched x[%d, 33], y[33]; pool p[%d, 33]; map m[1];"
                                             "kernel k(read x; read p via m; write y) {"
                                             "y[j] = x[i, j] * p(m[0])[i, j]; }",
                                             rows, rows),
                                   NULL);
  request.gpu = gpu;
  request.lanes = 16;
  return compiled(request).program->kernels.at[0]->machine.tuning.width;
}

Test(tuning, a_block_takes_fewer_lanes_where_shared_memory_is_short) {
  /* 20 rows are 5,280 bytes a lane, and 100 are 26,400. */
  cr_expect_eq(width_for(20, "sm_90"), 16, "two blocks of 82.5 kB fit 228");
  cr_expect_eq(width_for(20, "sm_80"), 8, "they do not fit 164");
  cr_expect_eq(width_for(100, "sm_80"), 4, "only one block is resident, but fewer lanes would waste sectors");
  cr_expect_eq(width_for(100, "sm_86"), 2, "103 kB are more than 99");
  cr_expect_eq(width_for(200, "gfx90a"), 1);
}

/* Each of the 40 records takes 4 kB. */
Test(tuning, gathers_wait_their_turn_if_all_at_once_would_not_fit) {
  const char *text = "batched x[500]; pool p[500]; map m[40];"
                     "kernel k(readwrite x; read p via m) { for n in 0..39 { x[i] = x[i] * p(m[n])[i]; } }";
  compile_request request = on_gpu(text, NULL);
  cr_expect_geq(compiled(request).program->kernels.at[0]->scratch, 40 * 500);
  request.gpu = "gfx90a";
  cr_expect_lt(compiled(request).program->kernels.at[0]->scratch, 4 * 500);
}
