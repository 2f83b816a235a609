#include "turning.h"

#include <criterion/criterion.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

void turn_mesh_over(const char *path) {
  const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT), set = H5Dopen2(file, "geometry", H5P_DEFAULT);
  const size_t bytes = H5Dget_storage_size(set);
  double(*at)[3] = malloc(bytes);
  cr_assert(at != NULL && H5Dread(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, at) >= 0);
  for (size_t i = 0; i < bytes / sizeof *at; i++) memcpy(at[i], (double[]){at[i][1], at[i][0], -at[i][2]}, sizeof *at);
  H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, at);
  free(at);
  H5Dclose(set);
  H5Fclose(file);
}
