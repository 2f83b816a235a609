# shellcheck shell=bash
# Completion of seissolc for bash, and for zsh after bashcompinit.
_seissolc() {
  local word=${COMP_WORDS[COMP_CWORD]} choices='' IFS=$' \t\n'
  case ${COMP_WORDS[COMP_CWORD - 1]} in
  --order) choices='2 3 4 5 6 7' ;;
  --precision) choices='double single' ;;
  --backend) choices='auto simd cuda hip libxsmm reference' ;;
  --self-exchange) choices='nccl host' ;;
  --medium) choices='elastic viscoelastic anisotropic acoustic' ;;
  *)
    if [[ $word == -* ]]; then
      case ${COMP_WORDS[1]} in
      proxy) choices='--order --precision --backend --medium --elements --steps --seconds --ladder --self-exchange --no-graphs --json' ;;
      adjoint) choices='--data --adjoint-sources --output --set --check --ranks --gpus --groups --restart' ;;
      greens) choices='--output --set --check --ranks --gpus --groups --restart' ;;
      mesh) choices='--output --set' ;;
      init | import) choices='--output' ;;
      schema | reference | report) ;;
      *) choices='--output --set --check --ranks --gpus --groups --greens --restart --version' ;;
      esac
      choices+=' --help'
    elif ((COMP_CWORD == 1)); then
      choices='adjoint greens init import mesh report schema reference proxy'
    fi
    ;;
  esac
  # shellcheck disable=SC2207 # No choice has a space, and zsh lacks mapfile.
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
  # The first argument may also be a config. Where nothing matches, the shell offers any file.
  if ((COMP_CWORD == 1 && ${#COMPREPLY[@]} > 0)); then
    IFS=$'\n'
    # shellcheck disable=SC2207
    COMPREPLY+=($(compgen -d -- "$word") $(compgen -f -- "$word" | grep -E '\.ya?ml$'))
  fi
}
complete -o default -o filenames -F _seissolc seissolc
