/* Calls the compiler as a library. Each test has an empty directory, and its results live until it ends. */
#pragma once

#include "../support/scratch.h"
#include "driver/compile.h"

#define CompilerSuite(name) TestSuite(name, .init = scratch_enter, .fini = compiler_leave, .timeout = 300)

void compiler_leave(void);

context *fresh_context(void); /* Ends the life of earlier results. */

/* For the simd back end, avx2 and double. The source is named test.tg. */
compile_request request_for(const char *text);
compile_result try_to_compile(compile_request request);

/* These fail the test on an error. */
compile_result compiled(compile_request request);
const char *dumped(const char *pass, const char *text);

/* An @ in the text marks where the caret must stand, and is taken out. */
void expect_error(const char *marked_text, const char *message);
