# Completion of stackstep {{version}} for bash. An empty reply leaves it to complete file names.
_stackstep() {
    local -A options=({{options}}
    )
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=""
    if [[ $before == -* && -n ${options[$before]-} ]]; then
        [[ ${options[$before]} == "<"* ]] || choices=${options[$before]}
    elif [[ $word == -* ]]; then
        choices=${!options[*]}
    elif ((COMP_CWORD == 1)); then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -W "{{commands}}" -- "$word")
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _stackstep stackstep
