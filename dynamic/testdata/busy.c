// Busy sieves, sorts and hashes, and makes next to no calls of the host.
#include <stdio.h>
#include <stdlib.h>

#define LIMIT 2000000

static unsigned char composite[LIMIT];
static unsigned scrambled[LIMIT / 10];

static int compare(const void *a, const void *b) {
  unsigned x = *(const unsigned *)a, y = *(const unsigned *)b;
  return (x > y) - (x < y);
}

int main(void) {
  unsigned count = 0, hash = 2166136261u;
  for (unsigned n = 2; n < LIMIT; n++) {
    if (composite[n]) continue;
    scrambled[count++] = n * 2654435761u;
    for (unsigned multiple = 2 * n; multiple < LIMIT; multiple += n) composite[multiple] = 1;
  }
  qsort(scrambled, count, sizeof *scrambled, compare);
  for (unsigned n = 0; n < LIMIT; n++) hash = (hash ^ composite[n]) * 16777619u;
  printf("%u %x\n", scrambled[0], hash);
}
