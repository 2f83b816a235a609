# Files and habits as users have them, through the program.
