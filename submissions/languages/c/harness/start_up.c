// Runs before a program of the args style. It is compiled apart, so that its headers' names cannot clash with the bot's.
#include <stdio.h>
#include <stdlib.h>

int tenguess_seed(void) {
    const char *seed = getenv("TENGUESS_SEED");
    return seed ? strtoul(seed, NULL, 10) : 0;
}

// The priority puts this before the bot's own constructors.
__attribute__((constructor(101))) static void start_up(void) {
    setvbuf(stdout, NULL, _IONBF, 0);  // Or a move that was printed just before a crash would be lost.
    srand(tenguess_seed());
    srandom(tenguess_seed());
    srand48(tenguess_seed());
}
