/* Linked into a program, this runs it many times, each time in a fork made before its own code starts.
 *
 * It is at work only if JUDGE_FORKS is set, and speaks as forks.py does. An order has as many
 * arguments as the program was started with, since theirs are the only places to put them in. */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SOCKET = 3 };

static char order[1 << 16];

#ifdef __GLIBC__
/* Setting up the streams of C++ is most of a tiny run, and has no effect that a program could see. */
extern void start_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void end_streams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

static void warm_up(void) {
    char guard;
    if (start_streams && end_streams) {
        start_streams(&guard);
        end_streams(&guard);
    }
}
#else
static void warm_up(void) {}
#endif

static void end_group(int number) {
    (void)number;
    kill(0, SIGKILL);
}

static void reply(int status, const struct rusage *used) {
    const long seconds = used->ru_utime.tv_sec + used->ru_stime.tv_sec;
    const long micros = used->ru_utime.tv_usec + used->ru_stime.tv_usec + 1000000 * seconds;
    char text[80];
    const int length =
        snprintf(text, sizeof text, "[%d,%lde-6,%ld]", status, micros, (long)used->ru_maxrss);
    if (write(SOCKET, text, length) != length) _exit(1);
}

/* It returns only in a child, whose `main` then runs as usual. */
__attribute__((constructor(101))) static void serve(int count, char **arguments) {
    if (!getenv("JUDGE_FORKS")) return;
    unsetenv("JUDGE_FORKS");
    /* The launcher's death sends this, and the child must not outlive it. */
    signal(SIGHUP, end_group);
    warm_up();
    int status = 0;
    struct rusage used;
    memset(&used, 0, sizeof used);
    for (reply(status, &used); read(SOCKET, order, sizeof order - 1) > 0; reply(status, &used)) {
        char *word = order;
        for (int place = 1; place < count; place++) arguments[place] = word += strlen(word) + 1;
        const pid_t child = fork();
        if (child == 0) {
            close(SOCKET);
            signal(SIGHUP, SIG_DFL);
            if (chdir(order) != 0) _exit(1);
            return;
        }
        if (child < 0 || wait4(child, &status, 0, &used) < 0) _exit(1);
    }
    _exit(0);
}
