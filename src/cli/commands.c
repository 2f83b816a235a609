#include "commands.h"

const command file_commands[] = {
    {"init", command_init},
    {"mesh", command_mesh},
    {"report", command_report},
    {"schema", command_schema},
    {"reference", command_reference},
    {0},
};
