#include "compiling.h"

static context *current;

void compiler_leave(void) {
  context_destroy(current);
  scratch_leave();
}

context *fresh_context(void) {
  context_destroy(current);
  current = context_create();
  cr_assert_not_null(current);
  return current;
}

compile_request request_for(const char *text) {
  return (compile_request){
      .path = "test.tg", .text = text, .name = "test", .backend = "simd", .arch = "avx2", .precision = "double"};
}

compile_result try_to_compile(compile_request request) { return compile(fresh_context(), &request); }

compile_result compiled(compile_request request) {
  const compile_result result = try_to_compile(request);
  cr_assert_null(result.error, "%s", result.error);
  return result;
}

const char *dumped(const char *pass, const char *text) {
  compile_request request = request_for(text);
  request.dump = pass;
  return formatted("%s", compiled(request).dump);
}

void expect_error(const char *marked_text, const char *message) {
  const char *mark = strchr(marked_text, '@'), *start = mark;
  cr_assert_not_null(mark, "no @ in %s", marked_text);
  while (start > marked_text && start[-1] != '\n') start--;
  const char *before = formatted("%.*s", (int)(mark - marked_text), marked_text);
  const char *error = try_to_compile(request_for(formatted("%s%s", before, mark + 1))).error;
  cr_assert_not_null(error, "this was accepted: %s", marked_text);
  const int indent = (int)(mark - start);
  expect_contains(error, formatted("test.tg:%d:%d: error: ", count_lines(before) + 1, indent + 1));
  expect_contains(error, message);
  expect_contains(error,
                  formatted("\n  %.*s%.*s\n  %*s^", indent, start, (int)strcspn(mark + 1, "\n"), mark + 1, indent, ""));
}
