#include "solver/peaks.h"

/* As `centre` in kernels/peaks.tg: row t begins with number t^2, and its triangles point up and down by turns. */
void peaks_triangle(int order, int point, double corners[3][3]) {
  const int cuts = peaks_divisions(order);
  int row = 0;
  while ((row + 1) * (row + 1) <= point) row++;
  const int n = point - row * row, down = n % 2, least[3] = {cuts - 1 - row, row - (n + 1) / 2, n / 2};
  for (int corner = 0; corner < 3; corner++) {
    for (int vertex = 0; vertex < 3; vertex++)
      corners[corner][vertex] = (double)(least[vertex] + ((corner == vertex) != down)) / cuts;
  }
}
