/* Products in which a side is so short that dgemm spends more on copying than on arithmetic. These
 * read the matrices where they lie. */
#ifndef RS_SOLVE_THIN_H
#define RS_SOLVE_THIN_H

#include "solve/matrix.h"

/* c += alpha·aᵀ·b */
void rs_thin_dots(double alpha, rs_matrix a, rs_matrix b, rs_matrix c);

/* c += alpha·a·b */
void rs_thin_sums(double alpha, rs_matrix a, rs_matrix b, rs_matrix c);

#endif
