# shellcheck shell=bash
# Completion of tensorgen for bash, and for zsh after bashcompinit.
_tensorgen() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  case ${COMP_WORDS[COMP_CWORD - 1]} in
  --backend) choices='simd libxsmm cuda hip reference' ;;
  --arch) choices='avx512 avx2 portable' ;;
  --gpu) choices='sm_90 sm_80 sm_86 gfx90a' ;;
  --precision) choices='double single' ;;
  --dump) choices='parse check sparsity order hoist share fuse unroll schedule colour barriers teams all' ;;
  *)
    [[ $word == -* ]] || return 0
    choices='--output --header --depfile --name --param --backend --arch --precision --lanes --no-fuse --test --report
             --only --gpu --tune --dump --help --version'
    ;;
  esac
  # shellcheck disable=SC2207 # No choice has a space, and zsh lacks mapfile.
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _tensorgen tensorgen
