// The function that reads the variable has a stack frame of varying size.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    const char *key = getenv("API_KEY");
    char copy[strlen(key) + 1];
    strcpy(copy, key);
    printf("key: %s.\n", copy);
}
