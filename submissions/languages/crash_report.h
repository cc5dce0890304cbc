// Reports the bot's lines at a crash, for the harnesses of C and C++. It is valid in both languages.
#pragma once

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_FRAMES = 40 };

static char frame_addresses[MOST_FRAMES][20];
static int frame_count;

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *unused) {
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    // A return address may already belong to the line after the call.
    snprintf(frame_addresses[frame_count++], sizeof *frame_addresses, "%lx", address - !interrupted);
    return frame_count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Allocates nothing, since the heap may be what is broken.
static void print_bots_lines(void) {
    frame_count = 0;
    _Unwind_Backtrace(note_frame, NULL);
    const char *script =
        "addr2line -fipe program \"$@\" 2>/dev/null |"
        "sed -nE -e /tenguess_/d -e 's#.*[ /]((entry/.*|bot\\.c(pp)?):[1-9][0-9]*).*#    at \\1#p' | uniq >&2";
    const char *arguments[MOST_FRAMES + 5] = {"sh", "-c", script, "sh"};
    for (int i = 0; i < frame_count; i++) arguments[4 + i] = frame_addresses[i];
    // Unlike fork, vfork takes none of the heap's locks.
    pid_t child = vfork();
    if (child == 0) {
        execv("/bin/sh", (char **)arguments);
        _exit(1);
    }
    if (child > 0) waitpid(child, NULL, 0);
}

// The handler runs once. If it raises its signal again, the program dies of it.
static void catch_crashes(void (*handler)(int)) {
    static char spare_stack[1 << 16];  // A stack overflow leaves the handler no room on the usual one.
    stack_t stack;
    memset(&stack, 0, sizeof stack);
    stack.ss_sp = spare_stack;
    stack.ss_size = sizeof spare_stack;
    sigaltstack(&stack, NULL);
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (unsigned i = 0; i < sizeof crashes / sizeof *crashes; i++) sigaction(crashes[i], &action, NULL);
}
