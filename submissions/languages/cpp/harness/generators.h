// Makes <random> depend on the case's seed alone, unless the bot states a seed of its own.
#pragma once

#include <random>

#include "runtime.h"

namespace tenguess {

struct RandomDevice {
    using result_type = unsigned;
    RandomDevice() = default;
    explicit RandomDevice(const std::string &) {}
    static constexpr unsigned min() { return 0; }
    static constexpr unsigned max() { return ~0u; }
    double entropy() const noexcept { return 32; }
    unsigned operator()() { return tenguess::entropy(); }
};

// One that was seeded from entropy() is seeded anew at its first use in each case, so it may be a global or a static.
template <class Standard>
class Generator : public Standard {
public:
    using typename Standard::result_type;

    Generator() = default;
    explicit Generator(result_type value) { seed(value); }
    explicit Generator(std::seed_seq &values) { seed(values); }

    void seed(result_type value = Standard::default_seed) {
        Standard::seed(value);
        follow_cases(is_entropy(value));
    }

    void seed(std::seed_seq &values) {
        Standard::seed(values);
        std::vector<unsigned> parts(values.size());
        values.param(parts.begin());
        follow_cases(false);
        for (unsigned part : parts) follows_cases |= is_entropy(part);
    }

    result_type operator()() {
        if (follows_cases && seeded_in != case_number) {
            seeded_in = case_number;
            Standard::seed(generator_seed());
        }
        return Standard::operator()();
    }

private:
    void follow_cases(bool follows) {
        follows_cases = follows;
        seeded_in = ~0ul;
    }

    bool follows_cases = false;
    unsigned long seeded_in = ~0ul;
};

}  // namespace tenguess

// These are in std so that the macros work both with `std::` and without.
namespace std {
using seeded_random_device = tenguess::RandomDevice;
using seeded_default_random_engine = tenguess::Generator<default_random_engine>;
using seeded_minstd_rand = tenguess::Generator<minstd_rand>;
using seeded_minstd_rand0 = tenguess::Generator<minstd_rand0>;
using seeded_mt19937 = tenguess::Generator<mt19937>;
using seeded_mt19937_64 = tenguess::Generator<mt19937_64>;
}  // namespace std

#define random_device seeded_random_device
#define default_random_engine seeded_default_random_engine
#define minstd_rand seeded_minstd_rand
#define minstd_rand0 seeded_minstd_rand0
#define mt19937 seeded_mt19937
#define mt19937_64 seeded_mt19937_64
