/* Pages that nobody may touch, and what happens when somebody does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

size_t trap_page_size(void);

/* A kernel that touches a set trap fails. The host dies of SIGSEGV. */
void trap_pages(void *pages, size_t bytes, bool set);
