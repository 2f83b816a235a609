/* A mesh as a set-up with z down has it. */
#pragma once

/* Turns a PUML file from east, north and up to north, east and down. */
void turn_mesh_over(const char *path);
