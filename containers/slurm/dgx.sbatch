#!/usr/bin/env bash
#SBATCH --job-name=seissolc
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#
# A run on whole nodes of eight GPUs, with one rank for each. Five minutes before the time limit it writes a checkpoint
# and goes back into the queue, at most MAX_REQUEUES (default 20) times. Copy this folder to where you submit from:
#
#   IMAGE=seissolc-cuda.sif sbatch [--nodes=N] slurm/dgx.sbatch CONFIG.yaml OUTPUT_DIR [--set KEY.PATH=VALUE]...
#
# slurm/rank describes IMAGE and HOST_MPI. BACKEND (default cuda) is the back end, and SLURM_MPI_TYPE (default pmix)
# one of `srun --mpi=list`.
set -euo pipefail

if (($# < 2)) || [[ $2 == -* || ! -x slurm/rank ]]; then
  echo "usage, in a folder that has slurm/rank: sbatch slurm/dgx.sbatch CONFIG.yaml OUTPUT_DIR [OPTION]..." >&2
  exit 2
fi
config=$1 output=$2
shift 2

checkpoint_time() { stat --format=%y "$output/checkpoint.h5" 2>/dev/null || true; }
earlier=$(checkpoint_time)

# A signal that comes before the ranks have started is ignored, and so it is repeated.
trap '' USR1
# The step gets all CPUs of the node, and slurm/rank binds within them.
srun "--mpi=${SLURM_MPI_TYPE:-pmix}" --whole --cpu-bind=none --kill-on-bad-exit slurm/rank "$config" \
  --output "$output" --restart --set "backend=${BACKEND:-cuda}" --set checkpoint.on_usr1=stop "$@" &
step=$!
time_is_up=false
trap 'time_is_up=true; while kill -USR1 $step 2>/dev/null; do sleep 5; done &' USR1

# A signal ends `wait` early.
while kill -0 $step 2>/dev/null; do wait $step || true; done
result=0
wait $step || result=$?

if ((result != 0)) && $time_is_up && [[ $(checkpoint_time) != "$earlier" ]]; then
  if ((${SLURM_RESTART_COUNT:-0} < ${MAX_REQUEUES:-20})); then exec scontrol requeue "$SLURM_JOB_ID"; fi
  echo "The run is not finished. Submit the same command again to go on." >&2
fi
exit $result
