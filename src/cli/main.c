/* Picks the command, prints its error, and gives the exit status. */
#include "commands.h"
#include "failures.h"
#include "messages.h"

#include "comm/cores.h"
#include "comm/launch.h"
#include "comm/world.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "Simulates earthquake and sound waves on tetrahedra.\n"
    "\n"
    "usage: seissolc CONFIG.yaml [--output DIR] [--set KEY.PATH=VALUE]... [--check] [--restart]\n"
    "       mpirun -n RANKS seissolc CONFIG.yaml ...\n"
    "       seissolc adjoint CONFIG.yaml --data DIR [--output DIR] [--set KEY.PATH=VALUE]... [--check]\n"
    "       seissolc greens CONFIG.yaml [--output DIR] [--set KEY.PATH=VALUE]... [--check] [--restart]\n"
    "       seissolc report DIR\n"
    "       seissolc init [FILE]\n"
    "       seissolc mesh CONFIG.yaml -o FILE.h5 [--set KEY.PATH=VALUE]...\n"
    "       seissolc import PARAMETERS.par [-o FILE]\n"
    "       seissolc schema | reference\n"
    "       seissolc proxy [--order N] [--precision P] [--backend B] [--elements N] [--steps N]\n"
    "                      [--seconds N] [--ladder] [--self-exchange WAY] [--medium M] [--no-graphs] [--json]\n"
    "       seissolc --help | --version\n"
    "\n"
    "Running a config:\n"
    "  --output DIR, -o DIR  where results go, instead of the config's output.directory;\n"
    "                        earlier results there are moved to DIR/previous/N\n"
    "  --set KEY.PATH=VALUE  change a key, as in --set order=4 --set 'sources.0.position=[0, 0, -900]'\n"
    "  --check               read all input, write nothing, and report cells, time steps, resolved\n"
    "                        frequencies, memory and run time\n"
    "  --restart             go on from DIR/checkpoint.h5, or from t = 0 if there is none\n"
    "  --ranks N, --gpus N   with --check: plan for this many ranks, or GPUs\n"
    "  --groups N            for a catalogue with 'event: each': run N events at a time, each on a group of ranks\n"
    "\n"
    "adjoint runs a config forwards and backwards, and writes the misfit and its gradient:\n"
    "  --data DIR            the observed traces, as CSV or SAC files; a run's receivers folder will do\n"
    "  --adjoint-sources DIR instead of data: the derivative of your own misfit, in the same formats\n"
    "  With 'event: each', DIR has a folder for each event, and their gradients are added up.\n"
    "\n"
    "greens makes three runs for each receiver, and stores Green's functions for a region of sources:\n"
    "  --greens DIR          for a config's run: take its seismograms from those in DIR, at once\n"
    "\n"
    "Writing a config:\n"
    "  init                  write a commented starter config to FILE (default config.yaml)\n"
    "  import                write a config from a SeisSol set-up to FILE (default PARAMETERS.yaml),\n"
    "                        and name all that is not carried over\n"
    "  schema                print a JSON Schema of the config, for editors\n"
    "  reference             print every key of the config, as Markdown\n"
    "\n"
    "report writes DIR/report.html again from the results in DIR, also while their run goes on.\n"
    "mesh writes a config's mesh as PUML, which SeisSol reads too, with an .xdmf beside it.\n"
    "Given a Gmsh file in place of the config, it converts that, and keeps its fault tags.\n"
    "init, import and mesh never overwrite a file.\n"
    "\n"
    "proxy times the solver on plane waves in a periodic cube:\n"
    "  --order N             2 to 7 (default 6)\n"
    "  --precision P         double (default) or single\n"
    "  --backend B           a back end's name, or auto (default)\n"
    "  --medium M            elastic (default), viscoelastic (3 mechanisms), anisotropic or acoustic\n"
    "  --elements N          about this many cells (default 25000)\n"
    "  --steps N             time steps (default 20)\n"
    "  --seconds N           if those steps take less, time about this many seconds of steps after them\n"
    "  --ladder              local time stepping, with clusters like those of configs/helsinki-gpu.yaml\n"
    "  --self-exchange WAY   send the box's six sides to this rank itself, by nccl or through the host\n"
    "  --no-graphs           on a GPU, launch each kernel on its own instead of replaying graphs\n"
    "  --json                print the result as JSON\n"
    "\n"
    "Under mpirun, every rank runs its own copy of the proxy, and the slowest is reported.\n"
    "OMP_NUM_THREADS sets the threads of each rank; by default the ranks share the cores they are bound to.\n"
    "Exit status: 0 done, 2 bad input (nothing was run or overwritten), 1 any other failure.\n"
    "The guide to configs is docs/configuration.md, and examples are in configs/.\n";

static bool is_given(int argc, char **argv, const char *option) {
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], option) == 0) return true;
  }
  return false;
}

/* Needs no other rank, and so works where MPI cannot start. */
static status inform(const char *text) {
  if (launch_find().rank == 0) fputs(text, stdout);
  return OK;
}

static const command *find_file_command(const char *word) {
  for (const command *c = file_commands; c->name != NULL; c++) {
    if (strcmp(word, c->name) == 0) return c;
  }
  return NULL;
}

/* Some MPIs bind to the current card as they start, or pick a network card by it. Only runs send from a GPU. */
static void take_card(const char *word, int argc, char **argv) {
  if (launch_local_rank() < 0 || strcmp(word, "proxy") == 0) return;
  if (strcmp(word, "adjoint") == 0 || strcmp(word, "greens") == 0) command_take_card(argc - 1, argv + 1);
  if (find_file_command(word) == NULL) command_take_card(argc, argv);
}

static status dispatch(int argc, char **argv, comm *ranks, error *err) {
  if (is_given(argc, argv, "--help") || is_given(argc, argv, "-h")) return inform(usage);
  if (is_given(argc, argv, "--version")) return inform("seissolc " SEISSOLC_VERSION "\n");
  const char *word = argc > 1 ? argv[1] : "";
  take_card(word, argc, argv);
  error advice;
  status st = comm_start(ranks, err);
  if (st == OK) st = cores_claim(ranks, &advice, err);
  if (st != OK) return st;
  if (ranks->size > 1) failures_explain_crashes();
  if (advice.message[0] != '\0' && ranks->rank == 0) message_print("warning", "%s", advice.message);
  if (strcmp(word, "proxy") == 0) return command_proxy(argc - 1, argv + 1, ranks, err);
  const command *named = find_file_command(word);
  return named != NULL ? named->run(argc - 1, argv + 1, ranks, err) : command_run(argc, argv, ranks, err);
}

int main(int argc, char **argv) {
  signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then a write error like any other. */
  comm ranks = {.size = 1};
  error err = {{0}};
  status st = dispatch(argc, argv, &ranks, &err);
  if (st == OK && (fflush(stdout) != 0 || ferror(stdout)))
    st = fail(&err, FAILED, "cannot write to standard output: %s", strerror(errno));
  st = comm_agree(&ranks, st, &err);
  /* The launcher kills the others once a rank has failed, so the message goes out before any can exit. */
  if (st != OK && ranks.rank == 0) message_print("error", "%s", err.message);
  comm_stop(&ranks);
  return (int)st;
}
