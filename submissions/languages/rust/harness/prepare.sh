# Compiles the harness for each type of reply, and `rand`. The argument is rustc.
tool=$1
. ./libraries.sh
library integer harness.rs tenguess --cfg integer && library string harness.rs tenguess --cfg string &&
    library rand rand.rs rand
