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

/* 0 if the text does not start with a unit of time, or its first letters. */
static double take_unit(const char **text)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"seconds", 1},  {"secs", 1},   {"minutes", 60}, {"mins", 60},
                 {"hours", 3600}, {"hrs", 3600}, {"days", 86400}};
    const char *word = *text;
    while (isalpha((unsigned char)**text)) ++*text;
    size_t size = *text - word;
    *text += strspn(*text, " ");
    for (size_t i = 0; size && i < sizeof units / sizeof *units; i++)
        if (!strncasecmp(word, units[i].name, size)) return units[i].seconds;
    return 0;
}

/* All three fields are needed: 2:30 is minutes to Slurm, and hours to most people. */
static double seconds_on_clock(const char *text)
{
    double days = 0, seconds = take_number(&text);
    if (*text == '-') {
        text++;
        days = seconds;
        seconds = take_number(&text);
    }
    for (int field = 0; field < 2; field++) {
        if (*text++ != ':') return 0;
        seconds = 60 * seconds + take_number(&text);
    }
    return *text ? 0 : 86400 * days + seconds;
}

static double seconds_by_units(const char *text)
{
    double seconds = 0;
    while (*text) {
        double value = take_number(&text), unit = take_unit(&text);
        if (unit == 0) return 0;
        seconds += value * unit;
    }
    return seconds;
}

double cli_seconds_of(const char *text)
{
    double seconds = strchr(text, ':') ? seconds_on_clock(text) : seconds_by_units(text);
    return isfinite(seconds) ? seconds : 0;
}
