/* A small valid config of rock under air, for tests to change in one place. */
#pragma once

/* Writes the sample with its first `old` replaced by `new_text`. Both may be "". */
void write_sample(const char *path, const char *old, const char *new_text);
