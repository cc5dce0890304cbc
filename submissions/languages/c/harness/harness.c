// Speaks the line protocol (docs/entrants/protocol.md) on descriptors 3 and 4, on the bot's behalf. Nothing it says is
// trusted. It is compiled apart from the bot, so that their names cannot clash.
#define TENGUESS_HARNESS
#include "harness.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>

#include "crash_report.h"

enum { LONGEST_GUESS = 800 };  // In bytes: more than any word has, and less than a line may.

// Memory that is freed at the end of the case.
struct block {
    struct block *next;
    void *content[];
};

static FILE *input, *output;
static char *words, *allowed;  // As they came, with spaces between them.
static char **allowed_copy;
static const char *clue = "";
static int allowed_size, limit, case_seed;
static bool case_over;
static struct block *blocks;
static jmp_buf unwind;
static pthread_t first_thread;

static void *for_this_case(size_t size) {
    struct block *block = malloc(sizeof *block + size);
    if (!block) abort();
    block->next = blocks;
    blocks = block;
    return block->content;
}

static char *copy_text(const char *text) { return strcpy(for_this_case(strlen(text) + 1), text); }

static char **copy_list(const char *line, int *size) {
    char *text = line ? copy_text(line) : NULL;  // A game may have no list.
    *size = text != NULL;
    for (char *byte = text; byte && *byte; byte++) *size += *byte == ' ';
    char **list = for_this_case((*size + 1) * sizeof *list);
    for (int i = 0; i <= *size; i++) list[i] = strsep(&text, " ");
    return list;
}

// The kind of the judge's next line. `rest` is null if it has no more.
static const char *receive(char **rest) {
    static char *line;
    static size_t capacity;
    ssize_t length = getline(&line, &capacity, input);
    if (length <= 0) _exit(0);
    line[length - 1] = '\0';
    *rest = line;
    return strsep(rest, " ");
}

static void say(const char *start, const char *text) {
    fflush(stdout);
    fputs(start, output);
    // What this changes was in no list before, and is in none after.
    for (int i = 0; text[i] && i < LONGEST_GUESS; i++) putc(text[i] == '\n' || text[i] == '\r' ? 0xff : text[i], output);
    putc('\n', output);
    fflush(output);
}

tenguess_reply tenguess_guess(const void *master, const char *word) {
    char *reply = NULL;
    if (!case_over) {
        say(word ? "guess " : "invalid ", word ? word : "a null pointer");
        case_over = !strcmp(receive(&reply), "end");
        if (case_over) strsep(&reply, " ");
    }
    if (!reply) {
        if (!pthread_equal(pthread_self(), first_thread)) pthread_exit(NULL);
        longjmp(unwind, 1);
    }
#ifdef TENGUESS_integer
    return atoi(reply);
#else
    return copy_text(reply);
#endif
}

char **masterAllowed(const void *master, int *size) {
    if (!allowed_copy) allowed_copy = copy_list(allowed ? allowed : words, &allowed_size);
    if (size) *size = allowed_size;
    return allowed_copy;
}

int masterLimit(const void *master) { return limit; }

const char *masterClue(const void *master) { return clue; }

int tenguess_seed(void) { return case_seed; }

// rand() is seeded already. Seeding it again, once, from the clock would make the first case of a batch differ.
__attribute__((weak)) void srand(unsigned seed) {
    if (seed != (unsigned)case_seed) srandom(seed);
}

__attribute__((weak)) int rand(void) { return random(); }

static void play_case(char *rest) {
    static void *master[1 << 13];  // Zeros, for a bot that reads the fields of its own Master.
    case_seed = atoi(strsep(&rest, " "));
    limit = atoi(strsep(&rest, " "));
    clue = copy_text(rest ? rest : "");
    case_over = false;
    allowed_copy = NULL;
    srandom(case_seed);
    srand48(case_seed);
    int size;
    char **own_words = copy_list(words, &size);
    if (!setjmp(unwind)) tenguess_play(own_words, size, master);
    if (!case_over) {
        case_over = true;
        say("pass", "");
        receive(&rest);
    }
    for (struct block *next; blocks; blocks = next) {
        next = blocks->next;
        free(blocks);
    }
    say("ready", "");
}

static void on_crash(int number) {
    fflush(stdout);
    // Many solutions run on after the hit and crash on an empty list. The report would treble what that costs them.
    if (!case_over) print_bots_lines();
    raise(number);
}

int main(void) {
    input = fdopen(3, "r");
    output = fdopen(4, "w");
    first_thread = pthread_self();
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);  // A bot that is killed at a limit keeps the lines that it printed.
    catch_crashes(on_crash);
    for (char *rest;;) {
        const char *kind = receive(&rest);
        if (!strcmp(kind, "case")) {
            play_case(rest);
        } else if (!strcmp(kind, "words")) {
            free(words);
            free(allowed);
            words = strdup(rest);
            allowed = NULL;
        } else if (!strcmp(kind, "allowed")) {
            allowed = strdup(rest);
        } else if (!strcmp(kind, "tenguess")) {
            say("ready", "");
        }
    }
}
