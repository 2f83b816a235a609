/* The tensorgen command: arguments, files and the exit status. */
#include "driver/compile.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { EXIT_BAD_INPUT = 2, MAX_PARAMETERS = 64, MAX_TUNINGS = 256, MAX_NAME = 128 };

static const char usage[] =
    "usage: tensorgen PROGRAM.tg [OPTION]...\n"
    "Compiles tensor kernels to C. With no output named, it only checks the program.\n\n"
    "  -o, --output FILE      write the C source\n"
    "      --header FILE      write the C header\n"
    "      --depfile FILE     write a make rule that lists the files read\n"
    "      --name NAME        the program's name in C (default: the file's)\n"
    "  -D, --param NAME=N     set a param\n"
    "      --backend B        simd (default), libxsmm, cuda, hip or reference\n"
    "      --arch A           avx512, avx2 or portable (default)\n"
    "      --precision P      double (default) or single\n"
    "      --only K,...       keep only these kernels\n"
    "      --gpu G            for cuda: sm_90 (default), sm_80, sm_86 or gfx90a\n"
    "      --lanes N          for cuda: elements in a block (default: 32 bytes of them)\n"
    "      --tune [K:]KEY=N,...  for cuda, and for kernel K or all: threads, resident, width, and as 0 or 1\n"
    "                         prefetch, async, hold, interleave, merge and inline\n"
    "      --no-fuse          for cuda: one launch for each operation\n"
    "      --test             make the source a test that compares program NAME with the reference\n"
    "      --report           print each kernel's flops and bytes\n"
    "      --dump STAGE       print the program after parse, check, sparsity, order, hoist, share,\n"
    "                         fuse, unroll, schedule, colour, barriers or teams, or after all of them\n"
    "      --help, --version\n";

typedef struct command {
  compile_request request;
  const char *output, *header, *depfile;
  bool report;
  parameter parameters[MAX_PARAMETERS];
  const char *tunings[MAX_TUNINGS];
  char name[MAX_NAME];
} command;

static bool cannot_write(const char *path) {
  fprintf(stderr, "tensorgen: cannot write %s: %s\n", path, strerror(errno));
  return false;
}

static bool print(const char *contents) {
  return (fputs(contents, stdout) >= 0 && fflush(stdout) == 0) || cannot_write("to standard output");
}

static bool add_parameter(command *cmd, char *setting) {
  char *equals = strchr(setting, '=');
  char *end = NULL;
  const double value = equals == NULL ? NAN : strtod(equals + 1, &end);
  if (!isfinite(value) || end == equals + 1 || *end != '\0' || cmd->request.parameter_count == MAX_PARAMETERS) {
    fprintf(stderr, "tensorgen: cannot set '%s'; write NAME=NUMBER, at most %d times\n", setting, MAX_PARAMETERS);
    return false;
  }
  *equals = '\0';
  cmd->parameters[cmd->request.parameter_count++] = (parameter){setting, value};
  return true;
}

static bool add_tuning(command *cmd, const char *setting) {
  if (cmd->request.tuning_count == MAX_TUNINGS) {
    fprintf(stderr, "tensorgen: give --tune at most %d times\n", MAX_TUNINGS);
    return false;
  }
  cmd->tunings[cmd->request.tuning_count++] = setting;
  return true;
}

/* What is not a small whole number becomes -1, which the compiler refuses. */
static int read_lanes(const char *digits) {
  char *end = NULL;
  const long value = strtol(digits, &end, 10);
  return *end == '\0' && value > 0 && value <= INT16_MAX ? (int)value : -1;
}

static void name_after_file(command *cmd) {
  const char *slash = strrchr(cmd->request.path, '/');
  const char *file = slash == NULL ? cmd->request.path : slash + 1;
  for (size_t i = 0; i + 1 < MAX_NAME && file[i] != '\0' && file[i] != '.'; i++) {
    cmd->name[i] = isalnum((unsigned char)file[i]) ? file[i] : '_';
  }
}

/* Outputs may share a device, such as /dev/stdout. */
static bool same_path(const char *a, const char *b) {
  struct stat facts;
  return a != NULL && b != NULL && strcmp(a, b) == 0 && (stat(a, &facts) != 0 || S_ISREG(facts.st_mode));
}

/* What is wrong with the files that the command names, or NULL. */
static const char *files_fault(const command *cmd, int inputs) {
  if (inputs != 1) return "give one .tg file";
  if (cmd->depfile != NULL && cmd->output == NULL) return "--depfile needs --output";
  if (same_path(cmd->output, cmd->header) || same_path(cmd->output, cmd->depfile) ||
      same_path(cmd->header, cmd->depfile)) {
    return "--output, --header and --depfile each need a file of their own";
  }
  return NULL;
}

/* Returns the exit status if there is nothing to compile, and -1 otherwise. */
static int read_command(int argc, char **argv, command *cmd) {
  static const struct option options[] = {{"output", 1, NULL, 'o'},
                                          {"header", 1, NULL, 'H'},
                                          {"depfile", 1, NULL, 'M'},
                                          {"name", 1, NULL, 'n'},
                                          {"param", 1, NULL, 'D'},
                                          {"backend", 1, NULL, 'b'},
                                          {"arch", 1, NULL, 'a'},
                                          {"precision", 1, NULL, 'p'},
                                          {"test", 0, NULL, 't'},
                                          {"report", 0, NULL, 'r'},
                                          {"dump", 1, NULL, 'd'},
                                          {"help", 0, NULL, 'h'},
                                          {"version", 0, NULL, 'v'},
                                          {"lanes", 1, NULL, 'l'},
                                          {"no-fuse", 0, NULL, 'u'},
                                          {"gpu", 1, NULL, 'g'},
                                          {"tune", 1, NULL, 'T'},
                                          {"only", 1, NULL, 'k'},
                                          {0}};
  compile_request *r = &cmd->request;
  *r = (compile_request){.name = cmd->name,
                         .backend = "simd",
                         .arch = "portable",
                         .precision = "double",
                         .parameters = cmd->parameters,
                         .tunings = cmd->tunings};
  for (int option = 0; (option = getopt_long(argc, argv, "o:D:h", options, NULL)) != -1;) {
    switch (option) {
    case 'o': cmd->output = optarg; break;
    case 'H': cmd->header = optarg; break;
    case 'M': cmd->depfile = optarg; break;
    case 'n': r->name = optarg; break;
    case 'b': r->backend = optarg; break;
    case 'a': r->arch = optarg; break;
    case 'p': r->precision = optarg; break;
    case 'u': r->no_fuse = true; break;
    case 'l': r->lanes = read_lanes(optarg); break;
    case 'g': r->gpu = optarg; break;
    case 'k': r->only = optarg; break;
    case 't': r->test = true; break;
    case 'r': cmd->report = true; break;
    case 'd': r->dump = optarg; break;
    case 'h': return print(usage) ? EXIT_SUCCESS : EXIT_FAILURE;
    case 'v': return print("tensorgen " TENSORGEN_VERSION "\n") ? EXIT_SUCCESS : EXIT_FAILURE;
    case 'D':
      if (!add_parameter(cmd, optarg)) return EXIT_BAD_INPUT;
      break;
    case 'T':
      if (!add_tuning(cmd, optarg)) return EXIT_BAD_INPUT;
      break;
    default: return EXIT_BAD_INPUT;
    }
  }
  const char *fault = files_fault(cmd, argc - optind);
  if (fault != NULL) {
    fprintf(stderr, "tensorgen: %s; see tensorgen --help\n", fault);
    return EXIT_BAD_INPUT;
  }
  r->path = argv[optind];
  name_after_file(cmd);
  return -1;
}

static bool close_written(FILE *file, const char *path) {
  const bool failed = ferror(file) != 0;
  return (fclose(file) == 0 && !failed) || cannot_write(path);
}

static bool write_file(const char *path, const char *contents) {
  FILE *file = fopen(path, "w");
  if (file == NULL) return cannot_write(path);
  fputs(contents, file);
  return close_written(file, path);
}

static void escape_for_make(FILE *file, const char *path) {
  for (; *path != '\0'; path++) {
    if (*path == '$') fputc('$', file);
    if (*path == ' ' || *path == '#') fputc('\\', file);
    fputc(*path, file);
  }
}

static bool write_depfile(const char *path, const char *output, const source *inputs) {
  FILE *file = fopen(path, "w");
  if (file == NULL) return cannot_write(path);
  escape_for_make(file, output);
  fputc(':', file);
  for (const source *s = inputs; s != NULL; s = s->next) {
    fputc(' ', file);
    escape_for_make(file, s->path);
  }
  fputc('\n', file);
  return close_written(file, path);
}

static bool overwrites_input(const char *path, const context *c) {
  struct stat output, input;
  if (path == NULL || stat(path, &output) != 0) return false;
  for (const source *s = source_list(c); s != NULL; s = s->next) {
    if (stat(s->path, &input) != 0 || input.st_dev != output.st_dev || input.st_ino != output.st_ino) continue;
    fprintf(stderr, "tensorgen: %s is one of the program's own files; name another for the output\n", path);
    return true;
  }
  return false;
}

static int run(context *c, const command *cmd) {
  const compile_result result = compile(c, &cmd->request);
  if (result.error != NULL) {
    fprintf(stderr, "%s\n", result.error);
    return EXIT_BAD_INPUT;
  }
  if (overwrites_input(cmd->output, c) || overwrites_input(cmd->header, c) || overwrites_input(cmd->depfile, c))
    return EXIT_BAD_INPUT;
  const bool written = print(result.dump) && (!cmd->report || print(result.report)) &&
                       (cmd->output == NULL || write_file(cmd->output, result.source)) &&
                       (cmd->header == NULL || write_file(cmd->header, result.header)) &&
                       (cmd->depfile == NULL || write_depfile(cmd->depfile, cmd->output, source_list(c)));
  return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  command cmd = {0};
  int status = read_command(argc, argv, &cmd);
  if (status >= 0) return status;
  context *c = context_create();
  if (c == NULL) {
    perror("tensorgen");
    return EXIT_FAILURE;
  }
  status = run(c, &cmd);
  context_destroy(c);
  return status;
}
