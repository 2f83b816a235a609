#include "base/plain_locale.h"

/* glibc and musl return a static object for this name, so there is nothing to release. */
locale_t plain_locale_use(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }
