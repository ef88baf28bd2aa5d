/* A bot for any game, which plays at random. Try it with: plotwright check run:starter.c */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char line[1 << 20];

/* The text after the last `key` in the line. The view comes first, and may have keys of the same names. */
static char *after(const char *key) {
    char *last = NULL;
    for (char *at = line; (at = strstr(at, key)); at++) last = at + strlen(key);
    return last;
}

int main(void) {
    while (fgets(line, sizeof line, stdin)) {
        if (after("{\"type\":\"start\"")) srand(strtoul(after("\"seed\":"), NULL, 10));
        if (!after("{\"type\":\"turn\"")) continue;
        /* The numbers of the legal moves are easier to read than their names in "moves". */
        long long choice = 0, seen = 0;
        for (char *at = after("\"actions\":"); *at != ']';) {
            long long action = strtoll(at + 1, &at, 10);
            if (rand() % ++seen == 0) choice = action;
        }
        printf("{\"action\": %lld}\n", choice);
        fflush(stdout);
    }
}
