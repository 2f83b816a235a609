/* What every build does, with or without the file formats. */
#include "../support/program.h"

ScratchSuite(commands);

#define SMALL_PROXY "proxy --order 4 --elements 384 --steps 3"

Test(commands, help_and_version_go_to_standard_output) {
  expect_contains(run_well("--help").out, "usage: seissolc CONFIG.yaml");
  expect_contains(run_well("proxy --help").out, "--elements N");
  expect_contains(run_well("--version").out, "seissolc 0.");
}

Test(commands, proxy_prints_one_consistent_json_object) {
  const char *json = run_well(SMALL_PROXY " --json").out;
  cr_expect(json[0] == '{' && strcmp(json + strlen(json) - 2, "}\n") == 0);
  cr_expect(json_number(json, "order") == 4 && json_number(json, "elements") == 384 && json_number(json, "steps") == 3);
  const double us = json_number(json, "us_per_update");
  cr_expect_float_eq(us * 384 * 3 / json_number(json, "seconds"), 1e6, 100);
  cr_expect_float_eq(json_number(json, "gflops") * us / json_number(json, "flops_per_update"), 1e-3, 1e-7);
  const char *single = run_well(SMALL_PROXY " --json --precision=single").out;
  expect_contains(single, "\"precision\": \"single\"");
  cr_expect_lt(json_number(single, "bytes_per_element"), 0.7 * json_number(json, "bytes_per_element"));
  expect_contains(run_well(SMALL_PROXY).out, "384 cells, 3 steps");
}

Test(commands, proxy_refuses_bad_options) {
  expect_refusal("proxy --order 8", "from 2 to 7");
  expect_refusal("proxy --steps 0", "--steps: found '0'");
  expect_refusal("proxy --seconds 0.5", "--seconds: found '0.5'");
  expect_refusal("proxy --elements 25k", "--elements: found '25k'");
  expect_refusal("proxy --elements 1e12", "--elements: found '1e12'");
  expect_refusal("proxy --precision half", "double or single");
  expect_refusal(SMALL_PROXY " --backend banana", "banana");
  expect_refusal("proxy --order", "--order needs a value");
  expect_refusal("proxy --backend --json", "--backend needs a value");
  expect_refusal("proxy --ord 4", "unknown option '--ord'");
  expect_refusal("proxy -x", "unknown option '-x'");
  expect_refusal("proxy --json=1", "--json takes no value");
  expect_refusal("proxy -- --json", "unknown option '--'");
  expect_refusal("proxy ''", "an argument is empty");
  expect_refusal("proxy 6", "only options");
}
