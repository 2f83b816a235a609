#include "commands.h"

const command file_commands[] = {
    {"adjoint", command_adjoint}, {"greens", command_greens}, {"import", command_import},
    {"init", command_init},       {"mesh", command_mesh},     {"reference", command_reference},
    {"report", command_report},   {"schema", command_schema}, {0},
};
