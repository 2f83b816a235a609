/* What a size or a frequency comes to in a material whose slowest wave has some speed. */
#pragma once

#include "mesher/layered_box.h"

/* The longest way that a wave can go in the box and in the run, in wavelengths. */
double fineness_path(const layered_box *b, double frequency, double speed);

/* The largest size of a cell. */
double fineness_size(const layered_box *b, fineness cells, double speed);

/* The size that follows a medium and a top, from two measures of a cell of some `size`, in m. Its `spread` is the
 * change of its speed, as a share, times the distance over which that happens. Its `sag` is the largest height
 * between a top and the straight edges that follow it. */
double fineness_for_detail(double size, double wavelength, double spread, double sag);

/* The shortest wave that such cells are meant for. */
double fineness_wavelength(const layered_box *b, fineness cells, double speed);

/* How much the size grows for each metre into the padding. */
double fineness_growth(const layered_box *b, fineness cells);
