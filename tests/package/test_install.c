/* What `cmake --install` and CPack make. Here `run` takes any command. */
#include "../support/program.h"

#include <stdio.h>

#define TREE "moved tree"

ScratchSuite(install);

static void install_and_move(void) {
  run_well("'" CMAKE "' --install '" BUILD_DIR "' --prefix \"$PWD/first\"");
  cr_assert_eq(rename("first", TREE), 0);
}

Test(install, a_moved_tree_runs_its_examples) {
  install_and_move();
  const outcome named = run("grep -rlI -e '" SOURCE_DIR "' -e '" BUILD_DIR "' -e \"$PWD/first\" '" TREE "/lib'*");
  cr_expect_eq(named.status, 1, "these name the build or the first place: %s%s", named.out, named.err);
  run_well("'" TREE "/bin/seissolc' '" TREE "/share/seissolc/examples/configs/demo.yaml' --output out --set order=2 "
           "--set end_time=0.1");
  cr_expect_gt(json_number(read_text("out/summary.json"), "cell_updates"), 0);
  expect_contains(run_well("'" TREE "/bin/tensorgen' '" TREE "/share/tensorgen/examples/spectral.tg' --report").out,
                  "flops");
  cr_expect_str_eq(read_text(TREE "/share/seissolc/seissolc.schema.json"),
                   run_well("'" TREE "/bin/seissolc' schema").out);
  const char *const files[] = {"man/man1/seissolc.1",
                               "man/man1/tensorgen.1",
                               "bash-completion/completions/seissolc",
                               "bash-completion/completions/tensorgen",
                               "doc/seissolc/LICENSE",
                               "doc/seissolc/docs/tensorgen.md",
                               "seissolc/slurm/dgx.sbatch"};
  for (int i = 0; i < COUNT_OF(files); i++) cr_expect(exists(formatted(TREE "/share/%s", files[i])), "%s", files[i]);
}

Test(install, an_outside_project_builds_and_runs_its_own_kernel) {
  install_and_move();
  run_well("cp -r '" SOURCE_DIR "/tests/package/outside' source");
  run_well("'" CMAKE "' -S source -B build \"-DCMAKE_PREFIX_PATH=$PWD/" TREE "\"");
  expect_contains(run_well("grep tensorgen_DIR build/CMakeCache.txt").out, TREE);
  run_well("'" CMAKE "' --build build");
  cr_expect_str_eq(run_well("build/outside").out, "20 60 120\n");
  run_well("build/slope_test");
}

Test(install, cmake_and_pkg_config_find_the_library) {
  install_and_move();
  cr_assert_eq(rename(TREE, "tree"), 0); /* A shell would split pkg-config's words. */
  run_well("'" CMAKE "' -S tree/share/seissolc/examples/library -B build \"-DCMAKE_PREFIX_PATH=$PWD/tree\"");
  run_well("'" CMAKE "' --build build");
  expect_contains(run_well("build/watch '" SOURCE_DIR "/tests/library/tiny.yaml' out 0 0 0").out, "t = 4.0");
  run_well("cc tree/share/seissolc/examples/library/watch.c "
           "$(pkg-config --cflags --libs $(find tree -name seissolc.pc))");
  cr_expect_str_eq(run("nm -D --defined-only $(find tree -name libseissolc.so) | grep -v ' T seissolc_'").out, "");
}

Test(install, the_deb_names_what_it_needs) {
  if (run("dpkg-shlibdeps --version").status != 0 || run("file --version").status != 0) {
    cr_skip_test("a .deb needs dpkg-dev and file");
  }
  if (run("dpkg-query --show libhdf5-openmpi-dev").status != 0) cr_skip_test("the libraries are not Debian's");
  run_well("'" CPACK "' --config '" BUILD_DIR "/CPackConfig.cmake' -G DEB -B \"$PWD\"");
  const char *needs = run_well("dpkg-deb --field seissolc_" VERSION "_*.deb Depends").out;
  const char *const packages[] = {"openmpi-bin", "libgomp", "libhdf5-openmpi", "libnetcdf-mpi", "libproj", "libmetis"};
  for (int i = 0; i < COUNT_OF(packages); i++) expect_contains(needs, packages[i]);
  cr_expect(strstr(needs, "-dev") == NULL, "%s", needs);
  run_well("dpkg-deb --extract seissolc_*.deb root");
  cr_expect_str_eq(run_well("root/usr/bin/seissolc --version").out, "seissolc " VERSION "\n");
  cr_expect(exists("root/usr/share/man/man1/seissolc.1.gz") && exists("root/usr/share/doc/seissolc/copyright"));
}

Test(install, the_citation_and_tensorgen_have_the_version) {
  cr_expect_str_eq(run_well("'" BUILD_DIR "/bin/tensorgen' --version").out, "tensorgen " VERSION "\n");
  expect_contains(read_text(SOURCE_DIR "/packaging/conda/recipe.yaml"), " version: " VERSION "\n");
  expect_contains(read_text(SOURCE_DIR "/CITATION.cff"), "\nversion: " VERSION "\n");
}
