/* What the launcher says about this process, in the environment. */
#pragma once

typedef struct launch {
  int rank, size;
  const char *variable; /* The one that showed the launcher. NULL without a launcher. */
} launch;

/* The size is 0 if a launcher is at work but does not tell. */
launch launch_find(void);

/* This process's rank among those that the launcher has started on its machine, or -1 if it does not tell. */
int launch_local_rank(void);

/* The number that a variable starts with. 0 if it is unset or holds no count. */
int launch_count(const char *variable);
