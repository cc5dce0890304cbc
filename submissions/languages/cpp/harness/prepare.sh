# Compiles what all bots share. The argument is the compiler.
tool=$1
. ./flags.sh

for style in function args stdio; do
    choose_flags $style
    compile_runtime $style || exit
done
# The stdio style's flags suit the function style too. In the args style the compiler passes this file over.
"$tool" $flags -xc++-header -c library.h -o library.h.gch
