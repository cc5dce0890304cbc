// Seeds and crash reports, for every style. It is compiled apart from the bot, so that its headers' names cannot clash
// with the bot's.
#include "runtime.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <exception>
#ifdef TENGUESS_ARGS
#include <iostream>
#endif

#include "crash_report.h"

namespace tenguess {

unsigned long case_number = 0;
bool case_over = false, unwinding = false;
void (*flush_log)() = [] { fflush(stdout); };

namespace {

constexpr unsigned RECENT_DRAWS = 16;

unsigned case_seed = 0, draws = 0, generators = 0;
pid_t first_process;

unsigned mix(unsigned stream, unsigned count) {
    uint64_t bits = (uint64_t{case_seed} << 32 | stream << 31 | count) + 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits >> 32;
}

void on_crash(int number) {
    flush_log();
    // Many solutions run on after the hit and crash on an empty list. The report would treble what that costs them.
    if (!case_over) print_bots_lines();
    raise(number);
}

std::terminate_handler describe_exception;

void on_terminate() {
    flush_log();
    // The end of a case ran into a `noexcept`. That is no error, and the judge starts the bot again.
    if (unwinding) _exit(0);
    describe_exception();
}

// The priority puts this before the bot's own globals.
__attribute__((constructor(101))) void start_up() {
    first_process = getpid();
    catch_crashes(on_crash);
    describe_exception = std::set_terminate(on_terminate);
#ifdef TENGUESS_FUNCTION
    setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // A bot that is killed at a limit keeps the lines that it printed.
#endif
#ifdef TENGUESS_ARGS
    if (const char *seed = getenv("TENGUESS_SEED")) start_case(strtoul(seed, nullptr, 10));
    // A move that was printed just before a crash counts, even from cout's own buffer.
    flush_log = [] {
        if (auto *buffer = std::cout.rdbuf()) buffer->pubsync();
        fflush(stdout);
    };
#endif
}

}  // namespace

void start_case(unsigned seed) {
    case_number++;
    case_over = false;
    case_seed = seed;
    draws = generators = 0;
    srandom(mix(1, 0));
    srand48(mix(1, 0));
}

void leave_if_forked() {
    if (getpid() != first_process) _exit(0);
}

unsigned entropy() { return mix(0, ++draws); }

bool is_entropy(unsigned seed) {
    for (unsigned draw = draws; draw && draws - draw < RECENT_DRAWS; draw--) {
        if (mix(0, draw) == seed) return true;
    }
    return false;
}

unsigned generator_seed() { return mix(1, ++generators); }

}  // namespace tenguess

// rand() is seeded already. Seeding it again, once, from the clock would make the first case of a batch differ.
extern "C" __attribute__((weak)) void srand(unsigned seed) {
    if (!tenguess::is_entropy(seed)) srandom(seed);
}

extern "C" __attribute__((weak)) int rand() { return random(); }
