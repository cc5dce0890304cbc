// What a bot of the function style finds declared: LeetCode's implicit includes, and the calls to the Master.
#pragma once

#ifdef TENGUESS_integer
typedef int tenguess_reply;
#else
typedef const char *tenguess_reply;  // It lasts until the end of the case.
#endif

// `master` has no type here, so that a bot may keep its own definition of Master.
tenguess_reply tenguess_guess(const void *master, const char *word);
char **masterAllowed(const void *master, int *size);
int masterLimit(const void *master);
const char *masterClue(const void *master);

// The dialect puts this in the place of a seed from the clock.
int tenguess_seed(void);

// Defined after the bot, by the dialect.
void tenguess_play(char **words, int size, void *master);

#ifndef TENGUESS_HARNESS
#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#if __has_include(<uthash.h>)
#include <uthash.h>
#endif

// A macro, so that a variable may have this name too.
#define guess(...) tenguess_guess(__VA_ARGS__)
#endif
