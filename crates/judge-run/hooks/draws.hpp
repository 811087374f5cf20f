// Stands in for the engines, the integer distributions and the shuffle of <random> and <algorithm>.
// Each does the real work, and passes the result through `judge_draw` in draws.c.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

extern "C" {
int judge_pause();
void judge_resume();
unsigned long long judge_raw(unsigned long long number);
unsigned long long judge_draw(unsigned long long natural, unsigned long long highest);
}

// They begin the bodies of testlib's `next`, which then calls itself for the real value.
#define JUDGE_DRAW_BELOW(count)                                                                    \
    if ((count) > 0 && judge_pause()) {                                                            \
        const auto natural = next(count);                                                          \
        judge_resume();                                                                            \
        return static_cast<decltype(count)>(judge_draw(natural, (count)-1));                       \
    }
#define JUDGE_DRAW_FRACTION()                                                                      \
    if (judge_pause()) {                                                                           \
        const double fractions = 1ULL << 53, natural = next() * fractions;                         \
        judge_resume();                                                                            \
        return judge_draw(natural, (1ULL << 53) - 1) / fractions;                                  \
    }

// In `std`, because the macros below rename `std::mt19937` as well as `mt19937`.
namespace std {

template <class Engine> struct judge_engine : Engine {
    using Engine::Engine;

    typename Engine::result_type operator()() {
        const auto lowest = Engine::min();
        return lowest + judge_draw(judge_raw(Engine::operator()()) - lowest, Engine::max() - lowest);
    }
};

using judge_mt19937 = judge_engine<mt19937>;
using judge_mt19937_64 = judge_engine<mt19937_64>;
using judge_minstd_rand = judge_engine<minstd_rand>;
using judge_default_random_engine = judge_engine<default_random_engine>;
using judge_ranlux24 = judge_engine<ranlux24>;
using judge_ranlux48 = judge_engine<ranlux48>;
using judge_random_device = judge_engine<random_device>;

template <class Integer = int> struct judge_uniform_int : uniform_int_distribution<Integer> {
    using Real = uniform_int_distribution<Integer>;

    judge_uniform_int() = default;
    explicit judge_uniform_int(Integer low) : Real(low) {}
    judge_uniform_int(Integer low, Integer high) : Real(low, high) {}
    explicit judge_uniform_int(const typename Real::param_type &range) : Real(range) {}

    template <class Engine> Integer operator()(Engine &engine) {
        return (*this)(engine, Real::param());
    }

    template <class Engine>
    Integer operator()(Engine &engine, const typename Real::param_type &range) {
        if (range.a() > range.b() || !judge_pause()) return Real::operator()(engine, range);
        const auto natural = static_cast<unsigned long long>(Real::operator()(engine, range));
        judge_resume();
        const auto low = static_cast<unsigned long long>(range.a());
        const auto high = static_cast<unsigned long long>(range.b());
        return static_cast<Integer>(low + judge_draw(natural - low, high - low));
    }
};

// The real one turns a draw of 0 into its first value, even if that has no weight.
template <class Integer = int> struct judge_discrete : discrete_distribution<Integer> {
    using Real = discrete_distribution<Integer>;
    using Real::Real;

    template <class Engine> Integer operator()(Engine &engine) {
        return (*this)(engine, Real::param());
    }

    template <class Engine>
    Integer operator()(Engine &engine, const typename Real::param_type &weights) {
        if (!judge_pause()) return Real::operator()(engine, weights);
        const auto natural = Real::operator()(engine, weights);
        judge_resume();
        const auto chances = weights.probabilities();
        vector<Integer> values;
        for (size_t value = 0; value < chances.size(); value++)
            if (chances[value] > 0) values.push_back(static_cast<Integer>(value));
        const auto place = find(values.begin(), values.end(), natural);
        if (place == values.end()) return natural;
        return values[judge_draw(place - values.begin(), values.size() - 1)];
    }
};

// Each item in turn swaps some way back, so a shorter list keeps its draws' meaning.
template <class Iterator, class Engine>
void judge_shuffle(Iterator first, Iterator last, Engine &&engine) {
    const auto size = static_cast<size_t>(last - first);
    vector<size_t> order(size), place(size), steps(size);
    for (size_t item = 0; item < size; item++) order[item] = item;
    const bool paused = judge_pause();
    std::shuffle(order.begin(), order.end(), engine);
    if (paused) judge_resume();
    for (size_t at = 0; at < size; at++) place[order[at]] = at;
    for (size_t item = size; item--;) {
        steps[item] = item - place[item];
        order[place[item]] = order[item];
        place[order[item]] = place[item];
    }
    for (size_t item = 1; item < size; item++)
        std::iter_swap(first + item, first + (item - judge_draw(steps[item], item)));
}

#if __cplusplus >= 202002L
namespace ranges {
using std::judge_shuffle;

template <class Range, class Engine> void judge_shuffle(Range &&range, Engine &&engine) {
    std::judge_shuffle(ranges::begin(range), ranges::end(range), engine);
}
} // namespace ranges
#endif

} // namespace std

#define mt19937 judge_mt19937
#define mt19937_64 judge_mt19937_64
#define minstd_rand judge_minstd_rand
#define default_random_engine judge_default_random_engine
#define ranlux24 judge_ranlux24
#define ranlux48 judge_ranlux48
#define random_device judge_random_device
#define uniform_int_distribution judge_uniform_int
#define discrete_distribution judge_discrete
#define shuffle judge_shuffle
