# Completion of floe for bash. floe itself supplies the words, so they include live jobs and variables.
_floe() {
    local line=${COMP_LINE:0:COMP_POINT} value
    local word=${line##*[[:space:]]}
    # bash replaces only what follows the last : or = of the word.
    local kept=${word%"$2"}
    COMPREPLY=()
    while IFS=$'\t' read -r value _; do
        printf -v value %q "${value#"$kept"}"
        COMPREPLY+=("${value//\\,/,}")
    done < <("${1/#\~\//$HOME/}" completion --line="$line" 2>/dev/null)
}
complete -o default -F _floe floe
