#include "commands.h"

const command file_commands[] = {
    {"init", command_init},
    {"mesh", command_mesh},
    {"schema", command_schema},
    {"reference", command_reference},
    {0},
};
