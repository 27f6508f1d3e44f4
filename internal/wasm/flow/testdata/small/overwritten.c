// Values that are overwritten, and their counterparts that are not. A variable whose name starts with OUT
// reaches an output, and one with KEPT does not.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

struct config { const char *host, *key; };

const char *current;

APART void show(const struct config *c) { printf("%s %s\n", c->host, c->key); }
APART void redact(struct config *c) { c->key = "***"; }
APART void dump(const char *bytes, size_t n) { fwrite(bytes, 1, n, stdout); }
APART void show_current(void) { puts(current); }
APART void wipe(char *bytes, size_t n) { memset(bytes, 0, n); }

APART struct config *config_with(const char *key) {
    struct config *c = malloc(sizeof *c);
    c->host = "example.test", c->key = key;
    return c;
}

APART void array(void) {
    char a[64];
    strncpy(a, getenv("KEPT_ARRAY_WIPED"), sizeof a);
    wipe(a, sizeof a);
    dump(a, sizeof a);
}

APART void half_of_array(void) {
    char a[64];
    strncpy(a, getenv("OUT_ARRAY_HALF_WIPED"), sizeof a);
    wipe(a, 8);
    dump(a, sizeof a);
}

int main(int argc, char **argv) {
    struct config *a = config_with(getenv("KEPT_FIELD")), *b = config_with(getenv("OUT_SOMETIMES_OVERWRITTEN"));
    redact(a);
    if (argc > 1) redact(b);
    show(a), show(b);

    current = getenv("KEPT_GLOBAL");
    dump("set\n", strlen(current) > 0 ? 4 : 0);
    current = "(gone)";
    show_current();

    char *c = malloc(64), *d = malloc(64);
    strncpy(c, getenv("KEPT_WIPED"), 64), strncpy(d, getenv("OUT_HALF_WIPED"), 64);
    wipe(c, 64), wipe(d, 32);
    dump(c, 64), dump(d, 64);
    array(), half_of_array();
}
