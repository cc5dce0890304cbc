// Speaks the line protocol (docs/entrants/protocol.md) on descriptors 3 and 4, on the bot's behalf. Nothing it says is
// trusted. It comes before the bot, so that the bot's macros cannot reach it.
#pragma once

#include <bits/stdc++.h>  // That is, whole_library.h.

#include "runtime.h"

class Master;

// Defined after the bot, by the dialect.
void tenguess_play(std::vector<std::string> &, Master &);

namespace tenguess {

using Words = std::vector<std::string>;

constexpr std::size_t LONGEST_GUESS = 800;  // In bytes: more than any word has, and less than a line may.
constexpr int MOST_LATE_GUESSES = 1000;

// Unwinds a bot that guesses after its case has ended. Only `catch (...)` stops it.
struct CaseOver {};

// TENGUESS_REPLY names one of these.
inline int as_integer(const std::string &reply) { return std::atoi(reply.c_str()); }
inline std::string as_string(const std::string &reply) { return reply; }

// The channel, and what is known of the case.
struct Table {
    std::FILE *input = fdopen(3, "r"), *output = fdopen(4, "w");
    char *line = nullptr;
    std::size_t capacity = 0;
    std::string_view kind, rest;
    Words words, allowed;
    std::string clue;
    int limit = 0, late_guesses = 0;

    void read() {
        auto length = getline(&line, &capacity, input);
        if (length <= 0) std::_Exit(0);
        rest = {line, static_cast<std::size_t>(length - 1)};
        kind = field();
    }

    std::string_view field() {
        auto first = rest.substr(0, rest.find(' '));
        rest.remove_prefix(std::min(rest.size(), first.size() + 1));
        return first;
    }

    void read_list(Words &list) {
        list.clear();
        while (!rest.empty()) list.emplace_back(field());
    }

    void say(const char *start, std::string_view text = "") {
        flush_log();
        std::fputs(start, output);
        // What this changes was in no list before, and is in none after.
        for (char byte : text.substr(0, LONGEST_GUESS)) {
            putc_unlocked(byte == '\n' || byte == '\r' ? 0xff : byte, output);
        }
        putc_unlocked('\n', output);
        std::fflush(output);
    }

    std::string move(const char *start, std::string_view text) {
        if (case_over) {
            flush_log();
            // The bot swallows CaseOver, and would spin until it is stopped.
            if (++late_guesses > MOST_LATE_GUESSES) std::_Exit(0);
            unwind();
        }
        say(start, text);
        read();
        if (kind == "end") {
            case_over = true;
            field();
            if (rest.empty()) unwind();
        }
        return std::string(rest);
    }

    [[noreturn]] void unwind() {
        unwinding = true;
        throw CaseOver();
    }
};

inline Table &table() {
    static Table *only = new Table;
    return *only;
}

// A new object for each case. On the heap, since it may hold large arrays; zeroed, so that a member which the bot
// forgot to set does not depend on earlier cases.
template <class Bot>
struct Fresh {
    void *volatile memory = std::calloc(1, sizeof(Bot) + alignof(Bot));
    Bot *bot;

    Fresh() {
        if (!memory) throw std::bad_alloc();
        auto start = reinterpret_cast<std::uintptr_t>(memory);
        bot = ::new (reinterpret_cast<void *>(start + -start % alignof(Bot))) Bot;
    }
    ~Fresh() noexcept(false) {
        bot->~Bot();
        std::free(memory);
    }
    Bot *operator->() { return bot; }
};

}  // namespace tenguess

// What the bot talks to. It only passes messages on, and has no state, so a copy is as good as the original.
class Master {
public:
    auto guess(std::string_view word) const {
        return tenguess::TENGUESS_REPLY(tenguess::table().move("guess ", word));
    }
    auto guess(const char *word) const {
        if (!word) tenguess::table().move("invalid ", "a null pointer");
        return guess(std::string_view(word));
    }
    auto guess(std::nullptr_t) const { return guess(static_cast<const char *>(nullptr)); }
    std::vector<std::string> allowed() const {
        auto &table = tenguess::table();
        return table.allowed.empty() ? table.words : table.allowed;
    }
    int limit() const { return tenguess::table().limit; }
    std::string clue() const { return tenguess::table().clue; }
};

namespace tenguess {

inline void play_case(Table &table) {
    start_case(std::strtoul(table.field().data(), nullptr, 10));
    table.limit = std::atoi(table.field().data());
    table.clue = table.rest;
    table.late_guesses = 0;
    try {
        Words words = table.words;
        Master master;
        tenguess_play(words, master);
    } catch (CaseOver) {
        // Any other exception has no handler, so the stack is still whole when the crash is reported.
    }
    unwinding = false;
    leave_if_forked();
    if (!case_over) {
        case_over = true;
        table.say("pass");
        table.read();
    }
    table.say("ready");
}

// The first of the globals, so that it also holds while the bot's own are made.
inline const bool flushes_streams = (flush_log = [] {
    // After sync_with_stdio(false) these have buffers of their own. Going by the buffer never throws.
    for (auto *buffer : {std::cout.rdbuf(), std::clog.rdbuf()}) {
        if (buffer) buffer->pubsync();
    }
    std::fflush(stdout);
});

}  // namespace tenguess

#ifndef TENGUESS_OTHER_FILE
int main() {
    for (auto &table = tenguess::table();;) {
        table.read();
        if (table.kind == "case") {
            tenguess::play_case(table);
        } else if (table.kind == "words") {
            table.read_list(table.words);
            table.allowed.clear();
        } else if (table.kind == "allowed") {
            table.read_list(table.allowed);
        } else if (table.kind == "tenguess") {
            table.say("ready");
        }
    }
}
#endif

// The dialect cuts the bot's own main, but cannot see one that a macro makes.
#define main tenguess_unused_main

using namespace std;
