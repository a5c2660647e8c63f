/* The batch scripts of slurm/, which the build turns into strings. */
#ifndef RS_API_SCRIPTS_H
#define RS_API_SCRIPTS_H

extern const unsigned char rs_sweep_script[], rs_merge_script[];

#endif
