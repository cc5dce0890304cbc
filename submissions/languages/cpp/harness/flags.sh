# What build.sh and prepare.sh share. Both have the compiler in `tool`.

# Sets `flags` for the style that is the argument.
choose_flags() {
    flags="-std=gnu++2b -g1 -pipe -pthread -w -Wno-narrowing -fmax-errors=5 -DONLINE_JUDGE"
    # The addresses in a crash report must be those in the file.
    [ "$(uname)" = Linux ] && flags="$flags -fno-pie -no-pie"
    if [ "$1" = args ]; then
        # Golfed C++ leaves out types and `return`s, which only works with -fpermissive and -O0.
        flags="$flags -O0 -fpermissive -fno-stack-protector -DTENGUESS_ARGS"
        # From g++ 13 on, a function that ends without its `return` traps at -O0.
        "$tool" -fno-unreachable-traps -E -xc++ - </dev/null >errors 2>&1 && flags="$flags -fno-unreachable-traps"
    else
        # A function that ends without its `return` crashes on that line, rather than run wild.
        flags="$flags -O2 -fsanitize=return -fsanitize-undefined-trap-on-error"
    fi
    [ "$1" != function ] || flags="$flags -DTENGUESS_FUNCTION"
}

compile_runtime() {
    "$tool" $flags -O0 -g0 -c runtime.cpp -o "$1.o"
}
