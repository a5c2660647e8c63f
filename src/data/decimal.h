/* digits × 10^exponent, correctly rounded, for nearly all numbers that tables hold. */
#ifndef RS_DATA_DECIMAL_H
#define RS_DATA_DECIMAL_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* False where it cannot be sure. When digits and power of ten are both exact, one operation rounds
 * correctly (Clinger). */
static inline bool rs_decimal_convert(uint64_t digits, int64_t exponent, double *value)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int64_t size = llabs(exponent);
    if (FLT_EVAL_METHOD == 0 && digits <= UINT64_C(1) << 53 && size <= 22) {
        *value = exponent < 0 ? (double)digits / powers[size] : (double)digits * powers[size];
        return true;
    }
    /* A wider type holds the 17 to 19 digits that programs write, and powers up to 10^27.
     * Rounding a second time is harmless unless the first landed midway between two doubles. */
    if ((LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) || size > 27) return false;
    long double power = (long double)powers[size / 2] * powers[size - size / 2];
    long double wide = exponent < 0 ? (long double)digits / power : (long double)digits * power;
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return mirrored == *value || (double)mirrored != mirrored;
}

#endif
