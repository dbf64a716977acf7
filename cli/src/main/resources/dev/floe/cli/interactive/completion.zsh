#compdef floe
# Completion of floe for zsh. floe itself supplies the words, so they include live jobs and variables.
_floe() {
    local value meaning
    local -a found
    ${${(Q)words[1]}/#\~\//$HOME/} completion --line="${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null |
        while IFS=$'\t' read -r value meaning; do
            found+=("${value//:/\\:}${meaning:+:$meaning}")
        done
    if (( $#found )); then _describe floe found; else _files; fi
}
if [[ $funcstack[1] == _floe ]]; then _floe "$@"; else compdef _floe floe; fi
