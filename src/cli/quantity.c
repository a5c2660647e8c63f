#include "quantity.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Reads digits with an optional fraction, and the spaces after them. NaN if there are none. */
static double take_number(const char **text)
{
    char *end;
    double value = strtod(*text, &end);
    if (end == *text || end != *text + strspn(*text, "0123456789.")) return NAN;
    *text = end + strspn(end, " ");
    return value;
}

double cli_bytes_of(const char *text)
{
    static const char units[] = "KMGT";
    double value = take_number(&text);
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
    if (!unit || !isfinite(value)) return 0;
    text++;
    if (*text && strcasecmp(text, "B") != 0 && strcasecmp(text, "iB") != 0) return 0;
    return ldexp(value, 10 * (int)(unit - units + 1));
}
