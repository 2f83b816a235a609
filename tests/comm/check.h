/* For test programs that mpirun starts: each defines `check_all`, and check.c runs it on every rank. */
#pragma once

#include "comm/comm.h"

void check_all(comm *ranks);

/* Reports a failure and ends the job. */
_Noreturn void check_failed(const char *file, int line, const char *condition);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
