/* Accepts any input that is text. Replace it with a validator that checks the statement's bounds. */
#include <stdio.h>

int main(void) {
    for (int byte = getchar(); byte != EOF; byte = getchar()) {
        if (byte < ' ' && byte != '\n' && byte != '\t' && byte != '\r') {
            fprintf(stderr, "the input has the control character %d\n", byte);
            return 43;
        }
    }
    return 42;
}
