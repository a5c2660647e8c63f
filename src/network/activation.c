#include "network/activation.h"

#include <math.h>
#include <stddef.h>

/* exp never sees a positive argument, so nothing overflows and both tails keep their digits. */
static double logistic(double z)
{
    double small = exp(-fabs(z));
    return (z < 0 ? small : 1) / (1 + small);
}

static const struct {
    const char *name;
    double (*at)(double);
    bool is_periodic;
} activations[RS_ACTIVATION_COUNT] = {
    [RS_LOGISTIC] = {"logistic", logistic, false},
    [RS_TANH] = {"tanh", tanh, false},
};

const char *rs_activation_name(int activation)
{
    return activation < RS_ACTIVATION_COUNT ? activations[activation].name : NULL;
}

bool rs_activation_is_periodic(rs_activation activation)
{
    return activations[activation].is_periodic;
}

double rs_activation_at(rs_activation activation, double z)
{
    return activations[activation].at(z);
}
