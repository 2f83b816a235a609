#include "grids/version1.h"

#include "text/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_LABEL = 40 };

static const char *const names[MEANS_NOTHING] = {[MEANS_RHO] = " rho density dens den rh ro ",
                                                 [MEANS_VP] = " vp alpha pvel pvelocity velp ",
                                                 [MEANS_VS] = " vs beta svel svelocity vels ",
                                                 [MEANS_LAMBDA] = " lambda lam ",
                                                 [MEANS_MU] = " mu ",
                                                 [MEANS_QP] = " qp qalpha ",
                                                 [MEANS_QS] = " qs qbeta qmu ",
                                                 [MEANS_DEPTH] = " depth dep ",
                                                 [MEANS_HEIGHT] = " height elevation elev altitude alt ",
                                                 [MEANS_THICKNESS] = " thickness thick thk ",
                                                 [MEANS_BOTTOM] = "",
                                                 [MEANS_X] = " x easting east ",
                                                 [MEANS_Y] = " y northing north ",
                                                 [MEANS_Z] = " z ",
                                                 [MEANS_LONGITUDE] = " longitude lon long lng ",
                                                 [MEANS_LATITUDE] = " latitude lat "};

/* Each of these has kept its factor. */
static const char known_units[] =
    " m meter meters metre metres masl km kilometer kilometers kilometre kilometres cm mm ft foot feet ms ms1 msec mps "
    "meterpersecond meterspersecond metrespersecond metersecond meterssecond kms kms1 kmsec kmps kilometerpersecond "
    "kilometerspersecond kilometresecond kilometersecond cms cms1 kgm3 gcm3 gcc gmcc gmcm3 grcm3 tm3 kgdm3 pa nm2 mpa "
    "gpa ";

/* 0 for a unit that was not known, or that does not suit the meaning. */
static double factor_of(meaning m, const char *unit) {
  const bool has_dimension = m != MEANS_NOTHING && meaning_dimension(m) != NULL;
  return has_dimension && label_is_listed(known_units, unit, strlen(unit)) ? unit_factor(m, unit) : 0;
}

static bool has_words(const char *text) {
  while (*text != '\0' && !isalnum((unsigned char)*text) && *text != '%') text++;
  return *text != '\0';
}

label version1_label(const char *text) {
  for (size_t length = strnlen(text, LONGEST_LABEL); length > 0; length--) {
    if (!isalnum((unsigned char)text[length - 1]) || isalnum((unsigned char)text[length])) continue;
    const char *rest = text + length;
    for (meaning m = 0; m < MEANS_NOTHING; m++) {
      if (!label_is_listed(names[m], text, length)) continue;
      return (label){.means = m, .named_after = m, .plain = !has_words(rest) || factor_of(m, rest) > 0, .unit = rest};
    }
  }
  return (label){.means = MEANS_NOTHING, .named_after = MEANS_NOTHING, .unit = ""};
}

file_format version1_text_format(const char *text) {
  const bool is_esri = strcasestr(text, "ncols") != NULL || strcasestr(text, "llcorner") != NULL;
  return is_esri ? FORMAT_ASCII_GRID : FORMAT_ROWS;
}

static bool has_only_numbers(const table_row *row) { return table_count_numbers(row) == row->filled; }

void version1_split(const char *line, table_row *row) {
  table_split_header(line, TABLE_BLANKS, 3, row);
  const int items = row->filled;
  if (strpbrk(line, ",;|\t") == NULL || (items >= 3 && has_only_numbers(row))) return;
  table_split_at_blanks(line, row);
  if (row->filled >= 2 && has_only_numbers(row) && strchr(line, ';') == NULL) return;
  char copy[TABLE_MAX_LINE + 1] = "";
  text_append(copy, sizeof copy, "%s", line);
  const char *separators = strpbrk(line, ";|") != NULL ? ";|" : ",";
  for (char *at = strpbrk(copy, separators); at != NULL; at = strpbrk(at, separators)) *at = ' ';
  table_split_at_blanks(copy, row);
  if (row->filled > 2 && (items >= 3 || !has_only_numbers(row))) table_split_header(line, TABLE_BLANKS, 3, row);
}

void version1_read_units(const char *line, number_rows *rows) {
  table_row *units = &rows->units;
  version1_split(line, units);
  bool any_suits = false;
  for (int c = 0; c < units->filled && units->filled <= rows->columns; c++)
    any_suits |= factor_of(version1_label(rows->header.items[c]).means, units->items[c]) > 0;
  if (!any_suits) units->filled = 0;
  for (int c = 0; c < units->filled; c++) rows->unit_of[c] = units->items[c];
}

static double length_or(const char *unit, double fallback) {
  const double factor = factor_of(MEANS_X, unit);
  return factor > 0 ? factor : fallback;
}

void version1_apply_header(const number_rows *rows, int column[3], double *unit, double *height_unit) {
  int found[3] = {-1, -1, -1};
  double units[2] = {UNIT_UNKNOWN, UNIT_UNKNOWN};
  for (int c = 0; c < rows->columns; c++) {
    const meaning m = version1_label(rows->header.items[c]).means;
    const int d = meaning_axis(m);
    if (d == NO_AXIS) continue;
    found[d] = c;
    if (d == 2) {
      *height_unit = length_or(rows_unit(rows, c), 1) * (m == MEANS_DEPTH ? -1 : 1);
    } else {
      units[d] = meaning_is_angle(m) ? UNIT_DEGREES : length_or(rows_unit(rows, c), UNIT_UNKNOWN);
    }
  }
  *unit = frame_common_unit(units[0], units[1]);
  if (found[2] < 0 && rows->columns == 3) found[2] = 3 - found[0] - found[1];
  if (found[0] >= 0 && found[1] >= 0 && found[2] >= 0) memcpy(column, found, sizeof found);
}

static bool runs_down(const netcdf_file *f, int variable, bool by_name) {
  const netcdf_words positive = netcdf_text(f, variable, "positive");
  return positive.text[0] != '\0' ? strcasecmp(positive.text, "down") == 0 : by_name;
}

void version1_adopt(netcdf_file *f) {
  f->as_version1 = true;
  for (netcdf_array *array = f->arrays; array < f->arrays + f->array_count; array++) {
    const label l = version1_label(array->name.text);
    array->down = runs_down(f, array->variable, l.means == MEANS_DEPTH);
    if (array->member < 0) array->unit = netcdf_text(f, array->variable, "units");
    const bool is_named_by_unit = f->rank == 3 && factor_of(l.means, l.unit) > 0;
    if (!has_words(array->unit.text))
      snprintf(array->unit.text, sizeof array->unit.text, "%s", is_named_by_unit ? l.unit : "");
  }
}

int version1_role_of(const netcdf_file *f, int variable, struct netcdf_axis *a) {
  a->unit = netcdf_text(f, variable, "units");
  const int letter = toupper((unsigned char)netcdf_text(f, variable, "axis").text[0]);
  if (letter >= 'X' && letter <= 'Z') return letter - 'X';
  if (strcasestr(a->unit.text, "east") != NULL) return 0;
  if (strcasestr(a->unit.text, "north") != NULL) return 1;
  return meaning_axis(version1_label(a->name.text).means);
}

static double horizontal_unit(const struct netcdf_axis *a) {
  const bool degrees = strncasecmp(a->unit.text, "deg", 3) == 0 || meaning_is_angle(version1_label(a->name.text).means);
  return length_or(a->unit.text, degrees ? UNIT_DEGREES : UNIT_UNKNOWN);
}

void version1_describe_axes(const netcdf_file *f, int variable, netcdf_axes *axes) {
  axes->unit = frame_common_unit(horizontal_unit(&axes->of[0]), horizontal_unit(&axes->of[1]));
  if (f->rank < 3) return;
  const netcdf_words about = netcdf_text(f, variable, "long_name");
  axes->depth = runs_down(f, variable, strcasestr(axes->of[2].name.text, "dep") != NULL);
  axes->has_direction = true; /* No grid was refused as upside down. */
  axes->from_sea = strcasestr(about.text, "sea level") != NULL || strcasestr(about.text, "sea-level") != NULL ||
                   strcasestr(about.text, "msl") != NULL;
}
