/* Turns the tags on a file's faces, and a config's rules for them, into boundaries. */
#pragma once

#include "meshes/mesh_file.h"
#include "meshes/mesh_source.h"

/* Sets `boundary` on the outer faces and the faults of source->mesh, which is connected. Inner faces always keep their
 * neighbours. Reorders source->faces. */
status mesh_tags_apply(const char *path, mesh_source *source, const boundary_rule *rules, int rule_count, error *err);
