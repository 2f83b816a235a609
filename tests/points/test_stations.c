#include "../support/scratch.h"

#include "points/stations.h"

ScratchSuite(stations);

/* The table as "name=x,y,z;...", and then any warning; or else the message. */
static const char *outcome(const char *table) {
  write_text("t", table);
  stations list = {0};
  warnings notes = {0};
  error err;
  const status st = stations_read(&list, "t", &(station_options){0}, &notes, &err);
  const char *text = "";
  for (int64_t i = 0; i < list.count; i++) {
    const station *s = &list.items[i];
    text = formatted("%s%s=%g,%g,%g;", text, s->name, s->position[0], s->position[1], s->position[2]);
  }
  stations_free(&list);
  cr_expect_neq(st, FAILED);
  return st == OK ? formatted("%s%s", text, notes.kept[0].message) : formatted("%s", err.message);
}

Test(stations, ordinary_variants_read_like_the_clean_table) {
  static const char *const tables[] = {
      "a 1.5 2 -3\n007 4 5 6\n",
      "a,1.5,2,-3\n007,4,5,6",
      "\xEF\xBB\xBFName, X, Y, Z\r\n\r\na, 1.5, 2, -3\r\n,,,\r\n007, 4, 5, 6\r\n",
      "sep=;\nname;x;y;z;\na;1,5;2;-3;\n007;4;5;6;\n",
      "a\t1,5\t2\t-3\n007\t\t4\t5\t6\n",
      "\"name\",\"x\",\"y\",\"z\"\n\"a\",\"1,5\",\"2\",\"-3\"\n\"007\",\"4\",\"5\",\"6\"\n",
      "# Stations, by hand, 1 2 3\n  a   15D-1  +2  -3.  # first, of, two\n% gone 1 1 1\n007 4 5 6\n",
      "Survey of 2024\n\nstation x (m) y (m) z (m)\na 1.5 2 -3\n007 4 5 6\n",
      "# z y x name\n-3 2 1.5 a\n6 5 4 007\n",
      ",id,name,northing_m,easting_m,depth,z,note\n0,1,a,2,1.5,9,-3,\n1,2,007,5,4,9,6,\"a \"\"b\"\", c\"\n",
      "name|x|y|z\na|1.5|2|-3\n007|4|5|6\n",
      "a\u00A01.5\u00A0 2 \u22123\n007\u202F4 5 6\u00A0\n",
      "a 1,5 2 \u20133\n007 4 5 6\n",
      "a 1.5\t2\t-3\n007\t4 5\t6\n",
      "name\tx\ty\tz\tnote\na\t1.5\t2\t-3\tmoved 2 m; or 3, or 4\n007\t4\t5\t6\n",
      "name,x,y,z,note\na,1.5,2,-3\n007,4,5,6,roof\n",
      "# columns: no northing easting z\na 2 1.5 -3\n007 5 4 6\n",
      "# name, y, x, z\na 2 1.5 -3\n007 5 4 6\n",
      "# x and y metres\na 1.5 2 -3\n007 4 5 6\n",
      "\"#name \",x,y,z\n-,m,[m],metres\na,1.5,2,-3\n007,4,5,6\n",
      "# name east north up\na 1.5 2 -3\n007 4 5 6\n",
      "Punkt y x h\na 2 1.5 -3\n007 5 4 6\n",
      "# receiver location x y z\na 1.5 2 -3\n007 4 5 6\n",
      "id,station name,x,y,z\n1,a,1.5,2,-3\n2,007,4,5,6\n",
      "\tname\tx\ty\tz\tnote\n0\ta\t1.5\t2\t-3\t\n1\t007\t4\t5\t6\t\n",
      "name\tx\ty\tz\tchannels\na\t1.5\t2\t-3\t1 2\n007\t4\t5\t6\t3 4\n",
      "name,x,y,elevation,depth to bedrock,Z1.0,height_ft\na,1.5,2,-3,7,8,9\n007,4,5,6,7,8,9\n",
      "name,x,y,z,height above ground\na,1.5,2,-3,9\n007,4,5,6,9\n",
      "site_name;Site X;Site Y;Site Z\na;1,5;2;-3\n007;4;5;6\n",
  };
  for (int i = 0; i < COUNT_OF(tables); i++)
    cr_expect_str_eq(outcome(tables[i]), "a=1.5,2,-3;007=4,5,6;", "%d: %s", i, outcome(tables[i]));
}

Test(stations, names_stay_as_they_are) {
  cr_expect_str_eq(outcome("Mt Etna,1,2,3\n\"a,b\",1,2,3\nT\xC3\xB6\xC3\xB6l\xC3\xB6,1,2,3\nHE.1#2,1,2,3\n"),
                   "Mt Etna=1,2,3;a,b=1,2,3;T\xC3\xB6\xC3\xB6l\xC3\xB6=1,2,3;HE.1#2=1,2,3;");
  cr_expect_str_eq(outcome("Well #7,1,2,3\n't Zandt's,1,2,3\nNAN,1,2,3\n"),
                   "Well #7=1,2,3;'t Zandt's=1,2,3;NAN=1,2,3;");
  cr_expect_str_eq(outcome("Pier 9 #2;1;2;3 #old; moved\n"), "Pier 9 #2=1,2,3;");
  cr_expect_str_eq(outcome("Well 7\t1\t2\t3\nWell 8\t1\t2\t3\n"), "Well 7=1,2,3;Well 8=1,2,3;");
}

Test(stations, other_formats_are_known_by_their_columns) {
  static const char *const cases[][2] = {
      {"1 2 3\n\n4 5 -6\n", "00001=1,2,3;00002=4,5,-6;"},
      {"x,y,z\n1,2,3\n", "00001=1,2,3;"},
      {"007 XX 60.5 24.5 900 12\n007 YY 61 25 900 0\n", "XX.007=24.5,60.5,12;YY.007=25,61,0;"},
      {"Station,Lat (deg),Lon (deg),Elevation,Burial\na,60.5,24.5,900,12\n", "a=24.5,60.5,12;"},
      {"name,network,x,y,z\na,XX,1,2,3\nb,YY,1,2,3\n", "a=1,2,3;b=1,2,3;"},
      {"name,network,x,y,z\na,XX,1,2,3\na,YY,1,2,3\n", "XX.a=1,2,3;YY.a=1,2,3;"},
      {"#Network|Station|Latitude|Longitude|Elevation|SiteName\nXX|a|60.5|24.5|9|A hill\n", "a=24.5,60.5,9;"},
      {"# sta net lon lat elev bur\na XX 24.5 60.5 900 12\n", "XX.a=24.5,60.5,12;"},
      {"a XX\t60.5\t24.5\t900\t12\na XX\t60.5\t24.5\t900\t12\n", "XX.a=24.5,60.5,12;"},
      {"# Lon Lat StationId Vs30(m/s) LP_Freq(Hz) HP_Freq(Hz)\n-118.5 34.25 801 371 0.2 17\n-118 34 b 400\n",
       "801=-118.5,34.25,0;b=-118,34,0;"},
      {"#Required: lon, lat, station name, Vs30\n-118.5   34.25 7-A\t450 0.1 111\n", "7-A=-118.5,34.25,0;"},
      {"# East North Up\n1 2 3\n", "00001=1,2,3;"},
      {"lon,lat,vs30,z1pt0,z2pt5\n24.5,60.5,760,30,1\n", "00001=24.5,60.5,0;"},
      {"name,x,y,elevation,depth (m b.g.l.)\na,1,2,900,12\n", "a=1,2,12;"},
      {"name,channel,x,y,height (m above ground)\na,1,1,2,3\nb,HHZ,1,2,4\n", "a=1,2,-3;b=1,2,-4;"},
      {"name,lon,lat,height above ground (m)\na,24.5,60.5,2\n", "a=24.5,60.5,-2;"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) cr_expect_str_eq(outcome(cases[i][0]), cases[i][1]);
}

Test(stations, what_is_unclear_is_named_with_its_line) {
  static const char *const cases[][2] = {
      {"My survey\na 1 2 3\n", "a=1,2,3;t:1: taken for a title"},
      {"a 1 2\nb 1 2 3\n", "t:1: found 3 columns"},
      {"1 2 3\n4 5\n", "t:2: found 2 columns; write x, y, z"},
      {"a 1 2 3\n\nb 1 2 3 4\n", "t:3: found 5 columns"},
      {"a 1 two 3\nb 1 2 3\n", "t:1: found 'two' for y"},
      {"a,1,2,3\nb,1,,3\n", "t:2: found '' for y"},
      {"a 1 2 3\nb 1 2 nan\n", "t:2: found 'nan' for z"},
      {"a;1,234;2;3\n", "t:1: the comma in '1,234' may mark decimals or thousands"},
      {"name,x,y,z\na,1,5,2,3\n", "t:2: found 5 columns, where the header has 4"},
      {"name lat y z\na 1 2 3\n", "t:1: the header has no column 'x'"},
      {"name x y depth_km\na 1 2 3\n", "t:1: the column 'depth_km' is not in metres"},
      {"a;1,5;2;3\nb;2.539;2;3\n", "t:2: a point here is read as a decimal one"},
      {"name x y\na 1 2\n", "a=1,2,0;t: has no column z or depth, so its receivers are put on the ground"},
      {"a 1 2 3\nb 4 5 6\nTOTAL 5 7 9\n", "a=1,2,3;b=4,5,6;t:3: taken for a spreadsheet's total"},
      {"name,x,y,z\na,1,2,3\n,Total,,\n", "a=1,2,3;t:3: taken for a spreadsheet's total"},
      {"a 1 2 3\nb 4 5 6\nSum 5 7 9\n", "a=1,2,3;b=4,5,6;t:3: taken for a spreadsheet's total"},
      {"a 1 2 3\nb 4 5 6\nSUM 5 8 9\n", "a=1,2,3;b=4,5,6;SUM=5,8,9;"},
      {"1 2 3\n4 5 6\n1 1 1\n6 8 10\n", "00004=6,8,10;t:4: this last receiver is at the sum"},
      {"name,x [km],y [km],z [km]\na,1,2,3\n", "in metres"},
      {"name x y z x\na 1 2 3 4\n", "t:1: two columns are headed 'x'"},
      {"../a 1 2 3\n", "t:1: the receiver name '../a'"},
      {"name,x,y,z\n,km,km,km\na,1,2,3\n", "t:2: found 'km' for x"},
      {"sta,x,y,z,start\na,1,2,3,1.2.2003\na,2,2,3,2004-01-01\n", "t:2: 'a' has several places, and these dates"},
      {"inf inf 3\n1 2 3\n", "t:1: found 'inf' for x"},
      {"name\tx\ty\tz\tnote\na\t1\u00A0234\t2\t3\n", "t:2: found '1 234' for x"},
      {"name x y z note\nMill 1 2 3\nWell 7 1 2 3\n", "t:2: found 4 columns, where the header has 5"},
      {"# north and east in m\na 1 2 3\n", "a=1,2,3;t:1: taken for a title"},
      {"name x y elevation depth_km\na 1 2 3 4\n", "t:1: the column 'depth_km' is not in metres"},
      {"name,x,y,height above sea level (ft)\na,1,2,3\n", "is not in metres"},
      {"name,channel,x,y,depth\na,1,1,2,-3\n", "t:2: a burial of -3 m"},
      {"name x y z vs30 year\na 1 2 3 4 5\nb 2 3 4 5\n", "t:3: found 5 columns"},
      {"a XX 60 24 0 0\nb XX 60 25 0 -30\n", "t:2: a burial of -30 m is above the ground; is it a z?"},
      {"<html>\n</html>", "t:1: is XML that starts with <html>"},
      {"<FDSNStationXML><Network code='XX'/></FDSNStationXML>", "t: has no <Station>"},
      {"name,x,y,z\n", "t: has no receivers"},
      {"", "t: has no receivers"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) expect_contains(outcome(cases[i][0]), cases[i][1]);
  expect_contains(outcome(formatted("%5000s 1 2 3\n", "a")), "t:1: the line is over the limit");
  expect_contains(outcome(formatted("%0201d 1 2 3\n", 1)), "over the limit of 200 bytes");
}

#define CHANNELS "#Network|Station|Location|Channel|Latitude|Longitude|Elevation|Depth|StartTime|EndTime\n"

Test(stations, an_inventory_gives_a_receiver_for_each_place_of_a_seismometer) {
  static const char *const cases[][2] = {
      {"XX|a|00|HHZ|2|1|9|0||\nXX|a|10|HNZ|2|1|9|0||\nXX|a|20|LDO|2|1|9|5||\nXX|a||LOG|3|1|9|0||\n", "a=1,2,0;"},
      {"XX|a|00|HHZ|2|1|9|80||\nXX|a|--|HNZ|2|1|9|-1||\nXX|a|00|HHE|2|1|9|80||\n", "a.00=1,2,80;a=1,2,0;"},
      {"XX|a||EHZ|2|1|9|80||\nXX|a||HNZ|2|1|9|0||\nYY|a||HHZ|2|1|9|0||\n", "a.EHZ=1,2,80;a.HNZ=1,2,0;a=1,2,0;"},
      {"XX|a||HHZ|2|1|9|0|2001-01-01|2005-01-01\nXX|a||BHZ|2|1|8|0|2005-01-01|\n", "a=1,2,0;"},
      {"XX|a||HDH|2|1|-700|700||\n", "a=1,2,-700;"},
      {"XX|a||BDF|2|1|29|-20||\n", "a=1,2,-20;"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++)
    cr_expect_str_eq(outcome(formatted(CHANNELS "%s", cases[i][0])), cases[i][1]);
  expect_contains(outcome("#Network|Station|Latitude|Longitude|Elevation|SiteName|StartTime\n"
                          "XX|a|2|1|9|Pier 9 #1|2001-01-01\nXX|a|3|1|9|Pier 9 #2|2005-01-01\n"),
                  "a=1,3,9;t:3: 'a' has moved");
  expect_contains(outcome(CHANNELS "XX|a||HHZ|3|1|9|0|2005-01-01|\nXX|a||HHZ|2|1|9|0|2001-01-01|\n"),
                  "a=1,3,0;t:2: 'a' has moved between its epochs");
}

/* Sanitizer builds check the memory; here, a table is either read or refused with its place. */
Test(stations, random_text_is_read_or_refused) {
  static const char *const pieces[] = {"a", "1",  "2 ", "3,", "x ", "name", " ", ",",
                                       ";", "\t", "\"", "'",  "#",  " (",   "\n"};
  uint32_t state = 1;
  for (int i = 0; i < 1000; i++) {
    const char *table = "";
    for (int k = 0; k < 14; k++) {
      state = state * 1664525U + 1013904223U;
      table = formatted("%s%s", table, pieces[(state >> 16) % COUNT_OF(pieces)]);
    }
    const char *text = outcome(table);
    cr_assert(strncmp(text, "t:", 2) == 0 || strchr(text, '=') != NULL, "%s gave %s", table, text);
  }
}
