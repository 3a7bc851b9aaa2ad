# shellcheck shell=bash
# Commands and options come from the program's own help. Anything else is completed as a file.

_emberline_cli() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=""

  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help-all 2>/dev/null | grep -oE '^  (-., )?--[a-z-]+' | grep -oE -- '--[a-z-]+')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _emberline_cli emberline-cli
