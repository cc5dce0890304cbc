# Compiles the bot. The arguments are the compiler, the style, and for the function style the type of the replies.
tool=$1 style=$2 reply=$3
set -- "$tool" -std=gnu17 -pipe -pthread -fmax-errors=5 -DONLINE_JUDGE
[ ! -e folders.txt ] || while IFS= read -r folder; do set -- "$@" -idirafter "$folder" -iquote "$folder"; done <folders.txt

case $style in
function)
    # -fpermissive lets gcc 14 take implicit declarations and mixed pointer types, as earlier versions did.
    # With DWARF 5, addr2line 2.40 takes the bot's lines for those of whole.c.
    set -- "$@" -O2 -gdwarf-4 -g1 -w -fpermissive "-DTENGUESS_$reply"
    # The addresses in a crash report must be those in the file.
    [ "$(uname)" != Linux ] || set -- "$@" -fno-pie -no-pie
    "$@" -c harness.c -o runtime.o || exit
    set -- "$@" -include harness.h
    main=whole.c runtime=runtime.o
    ;;
args)
    # Golfed C is written for a plain `gcc bot.c` of old. -O0 keeps a value that is "returned" without `return`, and
    # without PIE a heap pointer survives being kept in an int.
    set -- "$@" -O0 -w -fpermissive -fno-pie -no-pie -fno-stack-protector
    main=$TENGUESS_MAIN runtime=start_up.c
    ;;
stdio)
    set -- "$@" -O2
    main=$TENGUESS_MAIN runtime=
    ;;
esac

# The other sources go into a library, so that one which the bot does not use can neither clash nor fail the build.
library= other_errors= failed= count=0
[ ! -e sources.txt ] || while IFS= read -r source; do
    case $failed in *"/${source##*/}/"*) continue ;; esac  # An old copy must not stand in for a broken file.
    count=$((count + 1))
    master=
    [ $style != function ] || grep -qxF -e "$source" own_masters.txt || master="-include master.h"
    if errors=$("$@" $master -Dmain=tenguess_main_$count -c "$source" -o $count.o 2>&1 && ar qs others.a $count.o 2>&1); then
        library=others.a
    else
        failed="$failed/${source##*/}/" other_errors="$other_errors$errors
"
    fi
done <sources.txt

errors=$("$@" "$main" $runtime $library -lm -o program 2>&1) && exit
case $errors in *'undefined reference'*) errors=${other_errors:-$errors} ;; esac
printf '%s\n' "$errors" | sed -e '/from whole\.c:/d' -e '/In function .tenguess_play/d' >&2
exit 1
