/* Records or replays a C or C++ generator's draws. `src/roles/hooks.rs` gives the format of the
 * files. The linker sends the C library's functions here, and `draws.hpp` the rest. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 10, HEADER_WORDS = 4, WATCHED = 256 };

/* The linker marks where the program's own code lies. */
extern char __executable_start, etext;
extern void *__libc_stack_end;

static FILE *draw_log;
static uint64_t *script, *taken, script_words, draws;
static int paused;

static FILE *open_in_scratch(const char *name, const char *mode) {
    char path[4096];
    const char *folder = getenv("TMPDIR");
    if (!folder || snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) abort();
    return fopen(path, mode);
}

static void begin(void) {
    FILE *file = open_in_scratch("script", "rb");
    draw_log = open_in_scratch("draws", "wb");
    if (!draw_log) abort();
    if (!file) return;
    if (fseek(file, 0, SEEK_END)) abort();
    script_words = (uint64_t)ftell(file) / sizeof *script;
    script = malloc(script_words * sizeof *script);
    taken = calloc(script_words, sizeof *taken);
    if (!script || !taken || fseek(file, 0, SEEK_SET)) abort();
    if (fread(script, sizeof *script, script_words, file) != script_words || fclose(file)) abort();
}

/* A hash of the return addresses, for as long as they lie in the program's own code. */
static uint64_t call_site(void) {
    uint64_t site = 0;
    void **frame = __builtin_frame_address(0);
    for (int depth = 0; depth < FRAMES; depth++) {
        char *address = frame[1];
        void **caller = frame[0];
        if (address < &__executable_start || address >= &etext) break;
        site = (site ^ (uint64_t)(address - &__executable_start)) * 0x9e3779b97f4a7c15U;
        if (caller <= frame || (void *)caller >= __libc_stack_end) break;
        frame = caller;
    }
    return site;
}

/* Zeros at first, and then SplitMix64. */
static uint64_t unscripted(void) {
    uint64_t *zeros = &script[0], *seed = &script[1];
    if (*zeros) return --*zeros, 0;
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

static uint64_t scripted(uint64_t site, uint64_t highest) {
    if (draws++ >= script[2]) _Exit(1);
    uint64_t at = HEADER_WORDS;
    while (at < script_words && script[at] != site) at += 2 + script[at + 1];
    int listed = at < script_words && taken[at] < script[at + 1];
    uint64_t value = listed ? script[at + 2 + taken[at]++] : unscripted();
    const uint64_t luck = !listed && script[3] ? unscripted() : UINT64_MAX;
    if (luck % 16 < script[3] && !listed) {
        const uint64_t distance = highest ? luck >> 4 & 1 : 0;
        return luck >> 5 & 3 ? highest - distance : distance;
    }
    if (value <= highest) return value;
    return listed && !(value >> 63) ? highest : value % (highest + 1);
}

/* Among its first raw numbers, one that comes twice shows a stream that was seeded again or copied.
 * By chance that happens once in 65,000 runs, and only keeps the draws from being shrunk. */
unsigned long long judge_raw(unsigned long long number) {
    static unsigned long long seen[WATCHED];
    static int count;
    for (int earlier = 0; count < WATCHED && earlier < count; earlier++) {
        if (seen[earlier] != number) continue;
        FILE *mark = open_in_scratch("rewinds", "wb");
        if (!mark || fclose(mark)) abort();
        count = WATCHED;
    }
    if (count < WATCHED) seen[count++] = number;
    return number;
}

/* While the real generator works, its inner draws are not counted. Returns whether this call paused. */
int judge_pause(void) { return !paused && (paused = 1); }

void judge_resume(void) { paused = 0; }

unsigned long long judge_draw(unsigned long long natural, unsigned long long highest) {
    if (paused) return natural;
    if (!draw_log) begin();
    uint64_t site = call_site();
    uint64_t words[] = {site, script ? scripted(site, highest) : natural, highest};
    if (fwrite(words, sizeof words, 1, draw_log) != 1) abort();
    return words[1];
}

int __real_rand(void);
long __real_random(void);
long __real_lrand48(void);
double __real_drand48(void);

int __wrap_rand(void) { return (int)judge_draw(judge_raw((uint64_t)__real_rand()), RAND_MAX); }

long __wrap_random(void) { return (long)judge_draw(judge_raw((uint64_t)__real_random()), INT32_MAX); }

long __wrap_lrand48(void) {
    return (long)judge_draw(judge_raw((uint64_t)__real_lrand48()), INT32_MAX);
}

double __wrap_drand48(void) {
    const double fractions = 0x1p48;
    const uint64_t natural = judge_raw((uint64_t)(__real_drand48() * fractions));
    return (double)judge_draw(natural, (1ULL << 48) - 1) / fractions;
}
