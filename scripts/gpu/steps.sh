# shellcheck shell=bash disable=SC2154,SC2034
# How scripts/gpu-check runs its steps: within the time that is left, into its report and log, and past any failure.

status=0 scratch=$(mktemp -d)
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}
NO_LIMIT=10000000
declare -A build_jobs

# `timeout` gives its command a process group of its own, which a terminal's interrupt does not reach.
stop_jobs() {
  local job
  for job in $(jobs -p); do kill "$job" 2>/dev/null; done
}
trap 'stop_jobs; rm -rf "$scratch"' EXIT

begin_command() {
  build=$builds_folder/$command report=$out/$command.txt log=$out/$command.log
  started=$SECONDS deadline=$((SECONDS + ${budget:-$NO_LIMIT}))
  failed=() late=() absent=()
  : >"$report"
  : >"$log"
}

# say FORMAT [WORD]...: a line of the report.
say() {
  # shellcheck disable=SC2059
  printf "$1\n" "${@:2}" | tee -a "$report"
}

heading() { say '\n%s' "$1"; }

say_list() {
  (($# > 1)) || return 0
  heading "$1"
  say '  %s' "${@:2}"
}

end_command() {
  local verdict='no check failed'
  stop_jobs
  say_list 'NOT RUN, as this machine cannot:' "${absent[@]}"
  say_list 'NOT DONE, as the time ran out:' "${late[@]}"
  say_list 'FAILED:' "${failed[@]}"
  ((${#late[@]} + ${#absent[@]} > 0)) || verdict='all checks passed'
  $runs || verdict='built'
  if ((${#failed[@]} > 0)); then
    status=1 verdict="${#failed[@]} failed"
  elif ((${#late[@]} > 0 && status == 0)); then
    status=3
  fi
  say '\n%s: %s, in %d s. The details are in %s.' "$command" "$verdict" $((SECONDS - started)) "$log"
}

# fail LABEL [TEXT]
fail() {
  failed+=("$1")
  say 'FAILED: %s' "$1"
  [[ -z ${2:-} ]] || say '%s' "$(tail -n 12 <<<"$2" | cut -c 1-200)"
  return 1
}

# launch FILE LIMIT COMMAND...: starts it in the background, with its output in FILE. Fails if no time is left.
launch() {
  local left=$((deadline - SECONDS))
  ((left > 0)) || return 1
  printf '\n[%d s] $ %s\n' $((SECONDS - started)) "${*:3}" >>"$log"
  timeout --kill-after 3 $(($2 < left ? $2 : left)) "${@:3}" </dev/null >"$1" 2>&1 &
}

# collect FILE JOB: waits for it. Sets `output`, and `result` to its status, or to `late` if the time ran out.
collect() {
  wait "$2" 2>/dev/null
  result=$? output=$(<"$1")
  printf '%s\n[%d s] status %d\n' "$output" $((SECONDS - started)) "$result" >>"$log"
  if ((result == 124 || result == 137)) && ((SECONDS >= deadline)); then result=late; fi
}

# attempt LIMIT COMMAND...: sets `output` and `result`. A command that hangs loses at most LIMIT seconds.
attempt() {
  result=late output=
  if launch "$scratch/output" "$@"; then collect "$scratch/output" $!; fi
}

# judge LABEL: notes what became of the last command, and succeeds if that did.
judge() {
  case $result in
  0) return 0 ;;
  late) late+=("$1") ;;
  124) fail "$1, which did not end" "$output" ;;
  *) fail "$1, with status $result" "$output" ;;
  esac
  return 1
}

# check LABEL LIMIT COMMAND...
check() {
  attempt "${@:2}"
  judge "$1"
}

# configure OPTION...: for $build. The user's options come last, and so win.
configure() {
  local extra base=(-DSEISSOLC_TESTS=OFF -DSEISSOLC_CUDA=ON -DSEISSOLC_KERNEL_TESTS=ON -DSEISSOLC_FACE_ORDERS= "$@")
  if [[ $size == stand-in ]]; then
    base+=(-DSEISSOLC_TESTS=ON -DSEISSOLC_CUDA=OFF -DSEISSOLC_HIP=OFF '-DSEISSOLC_ORDERS=2;4')
  fi
  read -ra extra <<<"${CMAKE_ARGS:-}"
  check configure $NO_LIMIT cmake -S . -B "$build" -DSEISSOLC_IO=OFF -DSEISSOLC_MPI=OFF -DSEISSOLC_LIBXSMM=OFF \
    -DSEISSOLC_CARD="$tuned_card" -DSEISSOLC_TIMES= "${base[@]}" "${extra[@]}" || return 1
  [[ $size == stand-in || $output =~ (cuda|hip)\ ON ]] ||
    give_up 77 "CMake found no compiler for a GPU; put nvcc or hipcc on the PATH, or name nvcc in CUDACXX"
}

# start_build TARGET [nice]: builds in the background all of it that can be built. There is one such job for each $build.
start_build() {
  local keep_going=(-k)
  [[ ! -f $build/build.ninja ]] || keep_going=(-k 0)
  launch "$scratch/${build##*/}" $NO_LIMIT "${@:2}" cmake --build "$build" --parallel "$cores" --target "$1$suffix" \
    -- "${keep_going[@]}" && build_jobs[$build]=$!
}

# Sets `output` and `result`, as `attempt` does.
finish_build() {
  result=late output=
  [[ -z ${build_jobs[$build]:-} ]] || collect "$scratch/${build##*/}" "${build_jobs[$build]}"
  build_jobs[$build]=
}

compile() {
  start_build "$1"
  finish_build
  judge "the build of $1"
}

# Sets `card` to the card's name in one word, `backend`, `architecture`, and `tuned_card` if the table has times for it.
name_card() {
  [[ -x $build/tests/card$suffix ]] || give_up 2 "nothing has been built in $build; leave out --no-build"
  attempt 60 "$build/tests/card$suffix"
  [[ $result != 77 ]] || give_up 77 "there is no card to check: $output. With --build-only, this only compiles."
  judge 'the name of the card' || return 1
  say 'Card: %s' "$output"
  card=${output%%,*} backend=cuda architecture=$(grep -oE 'sm_[0-9]+' <<<"$output")
  card=${card//[^A-Za-z0-9]/-}
  [[ $output != *'(gfx'* ]] || backend=hip
  [[ $size != stand-in ]] || say 'This is a rehearsal: its times say nothing of any GPU.'
  if grep -q "^$card " kernels/tuning/times.txt; then tuned_card=$card; fi
}

# Its queries also keep the driver loaded between programs, each of which would otherwise wait for that.
watch_card() {
  [[ $size != stand-in ]] && command -v nvidia-smi >/dev/null || return 0
  nvidia-smi --query-gpu=driver_version,clocks.sm,clocks.mem,power.draw,temperature.gpu --format=csv --loop=10 >>"$log" 2>&1 &
}

# prepare OPTION...: configures, and finds the card before anything long is built.
prepare() {
  tuned_card=
  if $builds; then configure "$@" && compile card || return 1; fi
  if $runs; then name_card && watch_card || return 1; fi
  if $builds && [[ -n $tuned_card ]]; then
    say "The kernels are this card's best in kernels/tuning/times.txt."
    configure "$@"
  fi
}

# Sets `tool` to a program of the CUDA toolkit, which may be beside nvcc, or notes that there is none.
find_tool() {
  local nvcc
  nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
  tool=$(PATH=$PATH${nvcc:+:${nvcc%/*}} command -v "$1")
  # The stand-in's programs have no GPU code, so there only the tests name such tools, and give mocks.
  [[ $size != stand-in ]] || tool=$(PATH=${GPU_CHECK_MOCKS:-/dev/null} command -v "$1")
  [[ -n $tool && $backend == cuda ]] && return 0
  absent+=("$1: it is for NVIDIA's cards, and must be on the PATH or beside nvcc")
  return 1
}

# The words, as a list of CMake's.
cmake_list() {
  local IFS=';'
  echo "$*"
}
