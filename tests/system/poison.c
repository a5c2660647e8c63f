/* Preloaded into the program, it kills the process that takes the norm of POISON_LENGTH numbers.
 * That happens to the output weights of a point with so many columns. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

double dnrm2_(const int *n, const double *x, const int *stride);

double dnrm2_(const int *n, const double *x, const int *stride)
{
    const char *length = getenv("POISON_LENGTH");
    if (length && *n == strtol(length, NULL, 10)) raise(SIGKILL);
    __typeof__(&dnrm2_) real;
    void *symbol = dlsym(RTLD_NEXT, "dnrm2_");
    memcpy(&real, &symbol, sizeof symbol);
    return real(n, x, stride);
}
