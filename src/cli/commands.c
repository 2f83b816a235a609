#include "commands.h"

const command file_commands[] = {
    {0},
};
