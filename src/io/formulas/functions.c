#include "formulas/functions.h"

#include <math.h>
#include <stddef.h>

#define OF_LUA(name_, arguments_) #name_, arguments_, NULL, NULL
#define OF_ONE(name_) #name_, 1, name_, NULL
#define OF_TWO(name_) #name_, 2, NULL, name_

/* easi gives its scripts those of C99. */
const math_function math_functions[] = {{OF_LUA(min, TWO_OR_MORE)},
                                        {OF_LUA(max, TWO_OR_MORE)},
                                        {OF_LUA(abs, 1)},
                                        {OF_LUA(sqrt, 1)},
                                        {OF_LUA(exp, 1)},
                                        {OF_LUA(log, 1)},
                                        {OF_LUA(sin, 1)},
                                        {OF_LUA(cos, 1)},
                                        {OF_LUA(tan, 1)},
                                        {OF_LUA(asin, 1)},
                                        {OF_LUA(acos, 1)},
                                        {OF_LUA(atan, 1)},
                                        {OF_LUA(fmod, 2)},
                                        {OF_ONE(floor)},
                                        {OF_ONE(ceil)},
                                        {OF_ONE(round)},
                                        {OF_ONE(trunc)},
                                        {OF_ONE(sinh)},
                                        {OF_ONE(cosh)},
                                        {OF_ONE(tanh)},
                                        {OF_ONE(asinh)},
                                        {OF_ONE(acosh)},
                                        {OF_ONE(atanh)},
                                        {OF_ONE(log10)},
                                        {OF_ONE(log2)},
                                        {OF_ONE(log1p)},
                                        {OF_ONE(exp2)},
                                        {OF_ONE(expm1)},
                                        {OF_ONE(cbrt)},
                                        {OF_ONE(erf)},
                                        {OF_ONE(erfc)},
                                        {OF_TWO(pow)},
                                        {OF_TWO(atan2)},
                                        {OF_TWO(hypot)},
                                        {OF_TWO(copysign)},
                                        {OF_TWO(fmin)},
                                        {OF_TWO(fmax)},
                                        {0}};
