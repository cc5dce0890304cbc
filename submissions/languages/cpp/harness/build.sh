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
library=
count=0
: >other-errors
[ ! -e sources.txt ] || while IFS= read -r source; do
    count=$((count + 1))
    { cat others.h; printf '#include "%s"\n' "$source"; } >other.cpp  # With -include, library.h.gch would go unused.
    case $source in
    *.c) "$tool" -xc -O2 -w -c "$source" -o $count.o 2>errors ;;
    *) "$@" -DTENGUESS_OTHER_FILE -c other.cpp -o $count.o 2>errors ||
        "$@" -DTENGUESS_OTHER_FILE -DTENGUESS_WHOLE_LIBRARY -c other.cpp -o $count.o 2>errors ;;
    esac && ar qs others.a $count.o 2>errors && library=others.a || cat errors >>other-errors
done <sources.txt

for source in whole.cpp pared.cpp; do
    [ -e $source ] || continue
    "$@" $source $style.o $library -o program 2>errors && exit
    if grep -qF -e bits/stdc++.h -e harness.h $source; then
        "$@" -DTENGUESS_WHOLE_LIBRARY $source $style.o $library -o program 2>errors && exit
    fi
done

grep -q 'undefined reference' errors && [ -s other-errors ] && cp other-errors errors
# Keeps the errors, and whatever is said about the bot's own lines. An indented line belongs to the one before it.
awk '/^[^ ]/ { keep = /^(bot\.cpp:|entry\/)/ && !/tenguess/ || /error|undefined|multiple definition/ } keep' errors >&2
[ -e master.txt ] && grep -q 'error.*Master' errors && cat master.txt >&2
exit 1
