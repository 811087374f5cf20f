/* Counts what a program does, for the compilers' `-fsanitize-coverage=trace-pc,trace-cmp`.
 *
 * At its end the program writes the file that JUDGE_TRACE names: a line `at PLACE TIMES` for each
 * block that it reached, and a line `met A B` for the first few unequal operands of each comparison. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PLACES = 1 << 18, MOST_PAIRS = 256, PAIRS_OF_A_PLACE = 3 };
/* A program is ended after this many blocks, so that no clock decides what is counted. */
static const uint64_t MOST_WORK = 60000000;

static uint32_t times[PLACES], reached[PLACES], reached_count;
static uint8_t pairs_at[PLACES];
static int64_t pairs[MOST_PAIRS][2];
static uint32_t pair_count;
static uint64_t work;

__attribute__((destructor)) static void write_trace(void) {
    const char *path = getenv("JUDGE_TRACE");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (!file) return;
    for (uint32_t at = 0; at < reached_count && at < PLACES; at++) {
        fprintf(file, "at %u %u\n", reached[at], times[reached[at]]);
    }
    for (uint32_t at = 0; at < pair_count && at < MOST_PAIRS; at++) {
        fprintf(file, "met %lld %lld\n", (long long)pairs[at][0], (long long)pairs[at][1]);
    }
    fclose(file);
}

/* It is counted from this file's code, which moves along with the program's. */
#define PLACE (((uintptr_t)__builtin_return_address(0) - (uintptr_t)write_trace) % PLACES)

void __sanitizer_cov_trace_pc(void) {
    const uint32_t place = PLACE;
    if (times[place]++ == 0) reached[reached_count++ % PLACES] = place;
    if (++work == MOST_WORK) {
        write_trace();
        _exit(0);
    }
}

static void note(uint32_t place, int64_t a, int64_t b) {
    /* Two such large values this near each other are addresses, which change from run to run. */
    const int are_addresses = a > 1 << 22 && b > 1 << 22 && (uint64_t)a - (uint64_t)b + (1 << 20) < 1 << 21;
    if (a == b || are_addresses || pairs_at[place] >= PAIRS_OF_A_PLACE) return;
    const uint32_t own = pair_count;
    if (own >= MOST_PAIRS) return;
    pairs_at[place]++;
    pairs[own][0] = a;
    pairs[own][1] = b;
    pair_count = own + 1;
}

#define COMPARISON(bytes, bits)                                                        \
    void __sanitizer_cov_trace_cmp##bytes(int##bits##_t a, int##bits##_t b) {          \
        note(PLACE, a, b);                                                             \
    }                                                                                  \
    void __sanitizer_cov_trace_const_cmp##bytes(int##bits##_t a, int##bits##_t b) {    \
        note(PLACE, a, b);                                                             \
    }
COMPARISON(1, 8)
COMPARISON(2, 16)
COMPARISON(4, 32)
COMPARISON(8, 64)

/* The number of cases and their width come before the cases themselves. */
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases) {
    for (uint64_t at = 0; at < cases[0] && at < 16; at++) {
        note((PLACE + at) % PLACES, (int64_t)value, (int64_t)cases[2 + at]);
    }
}

/* GCC also calls these. Real numbers are left alone. */
void __sanitizer_cov_trace_cmpf(float a, float b) { (void)a, (void)b; }
void __sanitizer_cov_trace_cmpd(double a, double b) { (void)a, (void)b; }
