# Bash completion for ulpgate. Options come from --help and case names from --list, neither of which needs a driver.
# shellcheck shell=bash

# What --help shows as the option's argument, such as FILE or a|b.
_ulpgate_argument() {
    "$1" --help | awk -v option="$2" -F '  +' '/^ +-/ {
        count = split($2, words, ",? ")
        if (words[count - 1] == option && words[count] !~ /^-/) print words[count]
    }'
}

_ulpgate() {
    local command=${1/#\~/$HOME} word=$2 option=$3 argument=PATTERN i
    # Bash splits --level=full at the equals sign.
    [[ $word == = ]] && word=
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    for ((i = 1; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == --merge ]] && argument=FILE
    done
    [[ $option == --* ]] && option=$(_ulpgate_argument "$command" "$option") || option=
    [[ $word == -* ]] && argument=OPTION
    case ${option:-$argument} in
    OPTION) mapfile -t COMPREPLY < <(compgen -W "$("$command" --help | sed -n 's/^ \+\(-., \)\?\(--[a-z-]*\).*/\2/p')" -- "$word") ;;
    FILE* | *.json) compopt -o filenames 2>/dev/null; mapfile -t COMPREPLY < <(compgen -f -- "$word") ;;
    DIR) compopt -o filenames 2>/dev/null; mapfile -t COMPREPLY < <(compgen -d -- "$word") ;;
    *'|'*) mapfile -t COMPREPLY < <(compgen -W "$(tr '|' '\n' <<<"$option" | grep -x '[a-z]*')" -- "$word") ;;
    PATTERN)
        # One part at a time, since every prefix of a case's name is a pattern.
        local dots=${word//[^.]/}
        compopt -o nospace 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -W "$("$command" --list --level=full | cut -d. -f"1-$((${#dots} + 1))" | uniq)" -- "$word")
        ;;
    *) COMPREPLY=() ;;
    esac
}

complete -F _ulpgate ulpgate
