/* What a public header declares between these two marks is exported by the shared library, and has
 * C linkage in C++. All else in the library is hidden. */
#ifndef RANDSWEEP_LINKAGE_H
#define RANDSWEEP_LINKAGE_H

#ifdef __cplusplus
#define RS_BEGIN_PUBLIC                                                                            \
    _Pragma("GCC visibility push(default)") extern "C"                                             \
    {
#define RS_END_PUBLIC                                                                              \
    }                                                                                              \
    _Pragma("GCC visibility pop")
#else
#define RS_BEGIN_PUBLIC _Pragma("GCC visibility push(default)")
#define RS_END_PUBLIC _Pragma("GCC visibility pop")
#endif

#endif
