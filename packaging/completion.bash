# Bash completion for quotasim. It reads the commands and options off the program's own --help, and
# works with or without the bash-completion package.

# The first column of the list under a title of the help.
_quotasim_listed() {
    sed -n "/^$1:*\$/,/^\$/s/^  \([^ ][^ ]*\).*/\1/p"
}

_quotasim_offer() {
    local word
    while read -r word; do
        [[ $word == "$1"* ]] && COMPREPLY+=("$word")
    done
    return 0
}

_quotasim_offer_files() {
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen "$@")
}

# One option's entry in the help, on one line and with no remarks in brackets.
_quotasim_entry() {
    awk -v option="$1" '/^  [^ ]|^$/ { found = $1 == option } found { printf "%s", $0 }' |
        sed 's/ *([^)]*)//g'
}

# $2 is the value's name in the help, and $3 the option's description, which may list the words that
# it takes: "a, b or c", or "a: what it does; b: what that does".
_quotasim_offer_values() {
    local current=$1 word='[a-z0-9_]+'
    local list="(^| )($word(, $word)* or $word)([,;]|\$)"
    if [[ $2 == FILE || $2 == PATH ]]; then
        _quotasim_offer_files -f -- "$current"
    elif [[ $2 == DIR ]]; then
        _quotasim_offer_files -d -- "$current"
    elif [[ $3 =~ $list ]]; then
        _quotasim_offer "$current" < <(tr -s ', ' '\n' <<<"${BASH_REMATCH[2]/ or / }")
    elif [[ $3 =~ ^$word: ]]; then
        _quotasim_offer "$current" < <(tr ';' '\n' <<<"$3" | cut -d: -f1)
    fi
}

_quotasim() {
    local program=${1/#\~/$HOME} current=$2 option=$3 help
    local takes_value='^  --[^ ]+ ([^ ]+)  +(.*)'
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        help=$("$program" --help 2>/dev/null)
        _quotasim_offer "$current" < <(_quotasim_listed Commands <<<"$help" &&
            printf '%s\n' --help --version)
        return
    fi

    # Bash splits --option=value into three words.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
    if [[ $option == --example || $option == --answer ]]; then
        _quotasim_offer "$current" < <("$program" init --list | _quotasim_listed '[A-Za-z]*')
    elif [[ $(_quotasim_entry "$option" <<<"$help") =~ $takes_value ]]; then
        _quotasim_offer_values "$current" "${BASH_REMATCH[1]}" "$(tr -s ' ' <<<"${BASH_REMATCH[2]}")"
    elif [[ $current == -* ]]; then
        _quotasim_offer "$current" < <(_quotasim_listed Options <<<"$help")
    elif [[ ${help%%$'\n'*} == *SCENARIO* ]]; then
        _quotasim_offer_files -o plusdirs -f -X '!*.y*ml' -- "$current"
    else
        _quotasim_offer_files -f -- "$current"
    fi
}

complete -F _quotasim quotasim
