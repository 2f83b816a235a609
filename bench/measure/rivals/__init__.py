"""The code of bench/rivals: the problem, a file for each program, their set-ups, and the table."""
