// What runtime.cpp offers to the code that is compiled with the bot.
#pragma once

namespace tenguess {

// Counts the cases, from 1. Loading is 0.
extern unsigned long case_number;

void start_case(unsigned seed);

// The next value of a sequence that depends on the case's seed alone.
unsigned entropy();

// Whether `seed` is one of the latest values of entropy(), which means that the bot did not choose it.
bool is_entropy(unsigned seed);

// The same kind of sequence, for generators. It is kept apart so that the first case of a batch, in which the bot's
// statics draw their entropy, is like any other.
unsigned generator_seed();

// Writes out what the bot has printed. A harness may replace it with one that knows about iostreams.
extern void (*flush_log)();

// Ends a child that the bot forked, which must not answer for it.
void leave_if_forked();

// Set from the end of a case until the start of the next.
extern bool case_over;

// Set while a bot is being unwound because its case is over.
extern bool unwinding;

// The dialect puts this around a seed that comes from the clock.
template <class Seed>
unsigned instead_of(const Seed &) {
    return entropy();
}

}  // namespace tenguess
