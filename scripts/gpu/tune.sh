# shellcheck shell=bash disable=SC2154,SC2034
# scripts/gpu-check tune: times the variants that tests/cuda/tuning/variants.cmake has listed, one program after another.

MOST_EXTRA_SPILL=512 # Bytes stored, beyond the default's.
LAST_BUILD_SHARE=30  # Per cent of the time, kept for the solver that is built from the best rows.

# Sets `spilt` and `registers` from nvcc's report on a variant. Another compiler leaves none.
read_resources() {
  local file=$build/tests/variants/$1.resources
  spilt=0 registers=-
  [[ -f $file ]] || return 0
  read -r spilt registers < <(awk -v registers=- '
    { for (i = 2; i < NF; i++) if ($i " " $(i + 1) " " $(i + 2) == "bytes spill stores,") spilt += $(i - 1) }
    $4 == "Used" { registers = $5 }
    END { print spilt + 0, registers }' "$file")
}

# Sets `remark` if the variant is not to be timed. A kind's default comes first, and sets the mark for spills.
screen_variant() {
  remark=
  read_resources "$name"
  if $is_default; then default_spilt=$spilt default_hash='' default_time=''; fi
  if [[ -x $build/tests/variants/$name ]]; then
    ((spilt <= default_spilt + MOST_EXTRA_SPILL)) || remark='dropped: it spills'
  elif [[ $built == late ]]; then
    remark='not built in time'
  elif $is_default || compgen -G "$build/tests/cuda/generated/$name.@(c|cu|hip)" >/dev/null; then
    remark='not built'
    fail "the build of $name"
  else
    remark='dropped: tensorgen refuses it'
  fi
}

time_variant() {
  local hash time
  remark='not timed'
  $is_default || [[ -n $default_hash ]] || return
  attempt 30 "$build/tests/variants/$name" "${variant_run[@]}"
  [[ $result != late ]] && judge "$name" || return
  read -r hash time <<<"${output##*$'\n'}"
  if $is_default; then default_hash=$hash default_time=$time; fi
  [[ $hash == "$default_hash" ]] || fail "$name, whose bits differ from the default's on the whole mesh" || return
  echo "$card $gpu $order $precision $kind $lanes $options $time" >>"$times"
  remark=$(calculate '%9.4g %6.3f' "1e6 / $time, $default_time / $time")
}

# time_program ORDER PRECISION
time_program() {
  local name gpu order precision kind lanes options is_default last_kind='' row='  %-11s %5s %-44s %9s %6s %s'
  heading "Variants at order $1 in $2"
  say "$row" kind lanes options registers spilt 'million/s   gain'
  while read -r name gpu order precision kind lanes options; do
    is_default=false
    [[ $kind == "$last_kind" ]] || is_default=true
    last_kind=$kind
    screen_variant
    if $runs && [[ -z $remark ]]; then time_variant; fi
    say "$row" "$kind" "$lanes" "$options" "$registers" "$spilt" "$remark"
  done < <(grep "^[^ ]* [^ ]* $1 $2 " "$variants")
  ((SECONDS < deadline)) || late+=("some variants at order $1 in $2")
}

# Old programs go first, so that none is timed whose source has since been refused.
build_variants() {
  rm -f "$build/tests/variants/"*"_o$1_$2_"!(*.resources)
  start_build "variants_o$1_$2" "${@:3}"
}

# A program's variants are built while those of the one before are timed. That build fails whenever tensorgen refuses a
# variant, so its status says only whether the time ran out.
time_programs() {
  local programs i built=0
  mapfile -t programs < <(awk '!seen[$3, $4]++ { print $3, $4 }' "$variants")
  if $builds; then build_variants "${programs[0]% *}" "${programs[0]#* }"; fi
  for ((i = 0; i < ${#programs[@]}; i++)); do
    if $builds; then
      finish_build
      built=$result
      if ((i + 1 < ${#programs[@]})); then build_variants "${programs[i + 1]% *}" "${programs[i + 1]#* }" nice; fi
    fi
    time_program "${programs[i]% *}" "${programs[i]#* }"
  done
}

try_best_rows() {
  heading 'The solver, built from the best rows'
  configure "${tune_options[@]}" -DSEISSOLC_CARD="$card" -DSEISSOLC_TIMES="$times" || return
  say '%s' "$(sed -n 's/^-- Tuned, /  /p' <<<"$output" | sort -u)"
  compile all || return
  test_kernels "$main_order" double
  agree "$backend" "$main_order"
  against_goal "$main_order"
}

command_tune() {
  local variants=$build/tests/variants$suffix.txt times whole=$deadline
  local tune_options=(-DSEISSOLC_ORDERS="$main_order" -DSEISSOLC_ADJOINT_ORDERS= -DSEISSOLC_SEARCH="${search:-$PWD/$default_search}")
  tune_options+=(-DSEISSOLC_LEAVE_OUT="$no_single")
  prepare "${tune_options[@]}" || return
  if $runs; then
    times=$out/times-$card.txt
    : >"$times"
  fi
  if $builds && $runs; then deadline=$((deadline - (deadline - started) * LAST_BUILD_SHARE / 100)); fi
  time_programs
  deadline=$whole
  $runs && [[ -s $times ]] || return
  if $builds; then try_best_rows; fi
  heading "$(wc -l <"$times") times are in $times."
  [[ $size != full ]] || say "Put them in kernels/tuning/times.txt in place of this card's, and build with -DSEISSOLC_CARD=$card."
}
