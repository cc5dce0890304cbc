# Compiles the bot between its two pieces of glue. The arguments are the compiler, the style, and any further flags.
tool=$1 style=$2
shift 2
. ./flags.sh
choose_flags $style
set -- "$tool" $flags "$@"

mkdir -p include/bits && cp whole_library.h include/bits/stdc++.h || exit
# Two line ends, in case the bot's last line ends with a backslash.
{ cat before.h; echo '#line 1 "bot.cpp"'; cat bot.cpp; echo; echo; cat after.h; } >whole.cpp

[ -e $style.o ] || compile_runtime $style || exit
for source in whole.cpp pared.cpp; do
    [ -e $source ] || continue
    "$@" -Iinclude $source $style.o -o program 2>errors && exit
    if grep -qF -e bits/stdc++.h -e harness.h $source; then
        "$@" -Iinclude -DTENGUESS_WHOLE_LIBRARY $source $style.o -o program 2>errors && exit
    fi
done

# Keeps the errors, and whatever is said about the bot's own lines. An indented line belongs to the one before it.
awk '/^[^ ]/ { keep = /^bot\.cpp:/ && !/tenguess/ || /error|undefined|multiple definition/ } keep' errors >&2
[ -e master.txt ] && grep -q 'error.*Master' errors && cat master.txt >&2
exit 1
