// A variable whose name starts with OUT reaches an output, and one with KEPT does not.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair { const char *shown, *kept; };

__attribute__((noinline)) void show(const struct pair *p) { puts(p->shown); }

int main(void) {
    struct pair p = {getenv("OUT_FIELD"), getenv("KEPT_FIELD")};
    show(&p);
    printf("%zu\n", strlen(getenv("KEPT_LENGTH")));

    char line[64];
    snprintf(line, sizeof line, "key=%s", getenv("OUT_FORMATTED"));
    fputs(line, stderr);
    for (const char *c = getenv("OUT_BY_TABLE"); *c; c++) putchar("0123456789abcdef"[*c & 15]);

    FILE *file = fopen("/tmp/kept", "w");
    fputs(getenv("KEPT_IN_FILE"), file);
}
