# Compiles the bot between its two pieces of glue. The arguments are the compiler, the style, and any further flags.
tool=$1 style=$2
shift 2
. ./flags.sh
choose_flags $style
set -- "$tool" $flags "$@" -Iinclude -DTENGUESS_MAIN="\"$(printf %s "$TENGUESS_MAIN" | tr '"' _)\""
[ ! -e folders.txt ] || while IFS= read -r folder; do set -- "$@" -idirafter "$folder" -iquote "$folder"; done <folders.txt

mkdir -p include/bits && cp whole_library.h include/bits/stdc++.h || exit
# Two line ends, in case the bot's last line ends with a backslash.
{ cat before.h; echo '#line 1 TENGUESS_MAIN'; cat bot.cpp; echo; echo; cat after.h; } >whole.cpp

[ -e $style.o ] || compile_runtime $style || exit

# The other sources go into a library, so that one which the bot does not use can neither clash nor fail the build.
# Errors are kept in variables, since a file could not take them once the scratch space is full.
library= other_errors= failed= count=0
[ ! -e sources.txt ] || while IFS= read -r source; do
    case $failed in *"/${source##*/}/"*) continue ;; esac  # An old copy must not stand in for a broken file.
    count=$((count + 1))
    { cat others.h; printf '#include "%s"\n' "$source"; } >other.cpp  # With -include, library.h.gch would go unused.
    case $source in
    *.c) errors=$("$tool" -xc -O2 -w -c "$source" -o $count.o 2>&1) ;;
    *) errors=$("$@" -DTENGUESS_OTHER_FILE -c other.cpp -o $count.o 2>&1) ||
        errors=$("$@" -DTENGUESS_OTHER_FILE -DTENGUESS_WHOLE_LIBRARY -c other.cpp -o $count.o 2>&1) ;;
    esac && errors=$(ar qs others.a $count.o 2>&1) && library=others.a && continue
    failed="$failed/${source##*/}/" other_errors="$other_errors$errors
"
done <sources.txt

for source in whole.cpp pared.cpp; do
    [ -e $source ] || continue
    errors=$("$@" $source $style.o $library -o program 2>&1) && exit
    case $errors in *'No space left'*) break ;; esac
    if grep -qF -e bits/stdc++.h -e harness.h $source; then
        errors=$("$@" -DTENGUESS_WHOLE_LIBRARY $source $style.o $library -o program 2>&1) && exit
    fi
done

case $errors in *'undefined reference'*) errors=${other_errors:-$errors} ;; esac
# Keeps the errors, and whatever is said about the bot's own lines. An indented line belongs to the one before it.
kept=$(printf '%s\n' "$errors" | awk '/^[^ ]/ {
    keep = /^(bot\.cpp:|entry\/)/ && !/tenguess/ || /[Ee]rror|undefined|multiple definition|relocation|No space left/
} keep')
printf '%s\n' "${kept:-$errors}" >&2
[ -e master.txt ] && printf %s "$errors" | grep -q 'error.*Master' && cat master.txt >&2
exit 1
