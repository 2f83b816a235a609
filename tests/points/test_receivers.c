#include "loaded.h"

LoadingSuite(receivers);

#define ONLY(keys) "receivers={interval: 0.1, " keys "}"

static const station *expect_station(int i, const char *name, double x, double y, double z) {
  cr_assert_lt(i, loaded.receivers.count);
  const station *s = &loaded.points.stations.items[i];
  cr_expect_str_eq(s->name, name);
  expect_at(&loaded.receivers.points[i], x, y, z);
  expect_near(s->position[2], z, 1e-9);
  expect_near(s->elevation - s->burial, z, 1e-9);
  cr_expect_eq(s->index, i);
  return s;
}

Test(receivers, depths_and_heights_count_from_the_real_ground) {
  load_quietly(SLOPE_SETTING, ONLY("points: {a: {x: 310, y: 20, depth: 0, network: XX}, b: {x: 310, y: 20, height: 2}, "
                                   "c: {x: 310, y: 20, depth: 0, side: fluid}, d: {x: -2000, y: 2000, depth: 50}}"));
  const station *a = expect_station(0, "a", 310, 20, 130);
  cr_expect(!a->in_fluid && strcmp(a->network, "XX") == 0 && strcmp(a->code, "a") == 0 && isnan(a->longitude));
  cr_expect(expect_station(1, "b", 310, 20, 132)->in_fluid && expect_station(2, "c", 310, 20, 130)->in_fluid);
  expect_station(3, "d", -2000, 2000, -250);
  expect_refused("[3000, 0] has no ground in the mesh", ONLY("points: {a: {x: 3000, y: 0, depth: 0}}"));
  expect_refused("just one of z, depth and height", ONLY("points: {a: {x: 0, y: 0, depth: 0, z: 0}}"));
  expect_refused("give x and y, or longitude and latitude", ONLY("points: {a: {x: 0, latitude: 0, z: 0}}"));
}

Test(receivers, snapping_moves_those_near_enough_and_reports_the_shift) {
  load_quietly(SLOPE_SETTING,
               ONLY("snap: 50, points: {a: [310, 20, 100], b: [0, 0, 140], c: [0, 0, 0], d: {x: 0, y: 0, height: 2}}"));
  expect_near(expect_station(0, "a", 310, 20, 130)->shift, 30, 1e-9);
  cr_expect_not(expect_station(1, "b", 0, 0, 100)->in_fluid);
  cr_expect(expect_station(2, "c", 0, 0, 0)->shift == 0 && expect_station(3, "d", 0, 0, 102)->shift == 0);
  char line[200];
  model_describe_snaps(&loaded, line, sizeof line);
  cr_expect_str_eq(line, "2 receivers snapped on to the ground; the largest shift is 40 m down, of 'b'");
  load_quietly(ONLY("snap: 50, points: {a: [0, 0, 150]}"));
  expect_station(0, "a", 0, 0, 100);
  load_quietly(ONLY("snap: true, points: {a: [0, 0, 9000], b: {x: 0, y: 0, z: 5, snap: false}}"));
  expect_station(0, "a", 0, 0, 100);
  expect_station(1, "b", 0, 0, 5);
  expect_refused("the ground there is at z = 100", ONLY("points: {a: [0, 0, 9000]}"));
}

Test(receivers, lines_and_grids) {
  load_quietly(SLOPE_SETTING, ONLY("lines: {well: {from: [5, 5, 0], to: [5, 95, -900], count: 10}, road: {from: [0, "
                                   "0], to: [100, 0], count: 2, depth: 1}}, "
                                   "grids: {g: {from: [-2000, -2000], to: [2000, 2000], count: [21, 3], height: 2}}"));
  cr_assert_eq(loaded.whole.receivers, 75);
  expect_station(1, "well_02", 5, 15, -100);
  expect_station(11, "road_2", 100, 0, 109);
  expect_station(12 + 22, "g_02_2", -1800, 0, -78);
  expect_station(74, "g_21_3", 2000, 2000, 202);
  expect_refused("with one of z, depth and height", ONLY("lines: {a: {from: [0, 0], to: [1, 1], count: 2}}"));
  expect_refused("over the limit", ONLY("grids: {a: {from: [0, 0], to: [1, 1], count: [1e6, 1e6], z: 0}}"));
  expect_refused("'a_3' at [3000, 0, 0] is outside the mesh",
                 ONLY("lines: {a: {from: [0, 0], to: [4500, 0], count: 4, z: 0}}"));
}

Test(receivers, files_take_their_options) {
  write_text("list", "10 20 300\n");
  write_text("STATIONS", "7 XX 20 1000 999 30\n");
  load_quietly(ONLY("file: list, z_down: true, files: [{file: STATIONS}, {file: list, prefix: mic, height: 2}]"));
  expect_station(0, "00001", 10, 20, -300);
  const station *s = expect_station(1, "XX.7", 1000, 20, 70);
  cr_expect(strcmp(s->code, "7") == 0 && strcmp(s->network, "XX") == 0);
  expect_station(2, "mic00001", 10, 20, 102);
  write_text("STATIONS", "7 XX 20 10 999 30\n");
  expect_refused("STATIONS:1: receiver 'XX.7' at longitude 10, latitude 20 needs a map projection",
                 ONLY("file: STATIONS"));
  load_quietly(ONLY("file: STATIONS, coordinates: metres"));
  expect_station(0, "XX.7", 10, 20, 70);
  load_quietly("projection={origin: [10, 20]}", ONLY("file: STATIONS"));
  expect_station(0, "XX.7", 0, 0, 70);
  expect_refused("check the projection", "projection={origin: [20, 10]}", ONLY("file: STATIONS"));
  expect_refused("list:1: found 3 columns; write name, network", ONLY("file: list, format: specfem"));
  expect_refused("there is none", "receivers.z_down=true");
}

Test(receivers, a_table_with_both_kinds_of_position_is_checked_against_the_projection) {
  write_text("t", "name,lon,lat,x,y,burial\na,10,20,500,0,0\n");
  load_warned("500 m from where the projection puts", "projection={origin: [10, 20]}", ONLY("file: t"));
  cr_expect_eq(expect_station(0, "a", 500, 0, 100)->latitude, 20);
  load_quietly("projection={origin: [10, 20]}", ONLY("file: t, coordinates: degrees"));
  expect_station(0, "a", 0, 0, 100);
}

Test(receivers, degrees_that_are_read_as_metres_get_a_warning) {
  write_text("list", "A 50.001 10.002 0\n");
  load_warned("list:1: the x and y of 'A' are taken as metres", "projection={origin: [10, 50]}", ONLY("file: list"));
  load_warned("look like degrees", "projection={origin: [10, 50]}", "sources.0.position=[10.001, 50.002, -900]");
  load_quietly("projection={origin: [11, 50]}", ONLY("file: list"));
}

#define FILE_OF(name, text) (write_text((name), (text)), "receivers={interval: 0.1, file: " name "}")

Test(receivers, a_seismometer_with_a_surveyed_elevation_is_on_the_ground_or_at_its_burial) {
  char line[200];
  load_quietly(SLOPE_SETTING, FILE_OF("t", "name,x,y,elevation\na,310,20,137\nb,0,0,60\nc,100,200,2500\n"));
  cr_expect_not(expect_station(0, "a", 310, 20, 130)->in_fluid);
  expect_near(expect_station(1, "b", 0, 0, 100)->shift, 40, 1e-9);
  model_describe_snaps(&loaded, line, sizeof line);
  cr_expect_str_eq(line, "3 receivers snapped on to the ground; the largest shift is 2400 m down, of 'c'");
  load_quietly(FILE_OF("t", "name,x,y,elevation,burial\na,0,0,137,30\nb,0,0,137,\n"));
  expect_near(expect_station(0, "a", 0, 0, 70)->shift, -37, 1e-9);
  expect_station(1, "b", 0, 0, 100);
  load_quietly("projection={origin: [10, 20]}",
               FILE_OF("t", "#Network|Station|Latitude|Longitude|Elevation|SiteName\nXX|a|20|10|112|Pier #2\n"));
  cr_expect_not(expect_station(0, "a", 0, 0, 100)->in_fluid);
}

Test(receivers, a_heading_may_say_in_other_words_that_a_level_is_surveyed) {
  static const char *const headers[] = {"name,easting,northing,height", "name,x,y,z (m a.s.l.)", "name,x,y,z_amsl",
                                        "name,x,y,Height above sea level [m]"};
  for (int i = 0; i < COUNT_OF(headers); i++) {
    load_quietly(FILE_OF("t", formatted("%s\na,0,0,137\n", headers[i])));
    cr_expect_not(expect_station(0, "a", 0, 0, 100)->in_fluid);
  }
}

Test(receivers, a_runs_own_table_keeps_each_medium_though_it_is_rounded) {
  load_quietly(FILE_OF("t", "name,x,y,z,medium\na,0,0,100.00001,solid\nb,0,0,99.99999,fluid\n"));
  cr_expect(!expect_station(0, "a", 0, 0, 100)->in_fluid && expect_station(1, "b", 0, 0, 100)->in_fluid);
}

Test(receivers, a_wells_elevations_keep_their_spacing) {
  load_quietly(FILE_OF("t", "name,x,y,elevation\nlow,0,0,-400\ntop,0,0,112\na,9,0,-300\nb,9,0,-350\n"
                            "vault,0,9,60\nhut,0,9,63\n"));
  expect_station(0, "low", 0, 0, -412);
  cr_expect_not(expect_station(1, "top", 0, 0, 100)->in_fluid);
  expect_station(2, "a", 9, 0, -300);
  expect_station(3, "b", 9, 0, -350);
  expect_station(4, "vault", 0, 9, 100);
  const char *mine = FILE_OF("t", "name,x,y,elevation\na,0,0,-300\n");
  load_warned("t:2: 'a' is put on the ground, 400 m above its elevation", mine);
  load_quietly(mine, "receivers.snap=true");
}

Test(receivers, microphones_and_hydrophones_come_from_files_too) {
  const char *surveyed = FILE_OF("t", "name,x,y,elevation\na,0,0,137\nb,0,0,95\n");
  load_quietly(surveyed, "receivers.side=fluid");
  cr_expect(expect_station(0, "a", 0, 0, 137)->in_fluid && expect_station(1, "b", 0, 0, 100)->in_fluid);
  load_quietly(surveyed, "receivers.snap=false");
  expect_station(1, "b", 0, 0, 95);
  load_warned("t:1: the z of 'a' is in the fluid, 37 m above the ground", FILE_OF("t", "a 0 0 137\n"));
  expect_station(0, "a", 0, 0, 137);
  const char *negative = FILE_OF("t", "a XX 0 1000 0 -30\n");
  expect_refused("is it a z?", negative);
  load_quietly(negative, "receivers.depth_is_z=true");
  expect_station(0, "XX.a", 1000, 0, -30);
  load_quietly(negative, "receivers.side=fluid");
  expect_station(0, "XX.a", 1000, 0, 130);
  const char *both = FILE_OF("t", "net,sta,cha,x,y,elevation,depth\nXX,a,HHZ,0,0,90,8\nXX,a,BDF,0,0,98,0\n"
                                  "XX,b,HDH,0,0,400,0\n");
  load_quietly(both);
  cr_expect(!expect_station(0, "a", 0, 0, 92)->in_fluid && expect_station(1, "b", 0, 0, 400)->in_fluid);
  load_quietly(both, "receivers.side=fluid");
  cr_expect(expect_station(0, "a", 0, 0, 100)->in_fluid);
}

Test(receivers, those_outside_the_box_are_refused_or_skipped_and_listed) {
  const char *file = FILE_OF("t", "name,x,y,depth\nfar,9e5,0,0\na,0,0,0\npadded,2010,0,0\ndeep,0,0,2110\nb,2000,0,5\n");
  expect_refused("first of 3 such); to leave such receivers out, give 'outside: skip'", file);
  const char *notes = outcome_with(file, "receivers.outside=skip", "mesh.box.padding=true", "order=2", "end_time=1",
                                   "mesh.box.layers=[{group: 1, top: 100, size: 2000}]", "sources=[]");
  cr_assert(strstr(notes, "refused") == NULL, "%s", notes);
  cr_assert(loaded.whole.receivers == 2 && loaded.whole.padding_cells > 0);
  expect_station(0, "a", 0, 0, 100);
  expect_station(1, "b", 2000, 0, 95);
  char line[200];
  model_describe_skipped(&loaded, line, sizeof line);
  cr_expect_str_eq(line, "3 receivers outside the mesh: far, padded, deep");
  expect_refused("has no ground", FILE_OF("t", "name,x,y,depth\nfar,9e5,0,0\n"), "receivers.outside=skip");
  expect_refused("needs a map projection", FILE_OF("t", "a XX 20 10 0 0\n"), "receivers.outside=skip",
                 "receivers.points.b=[0, 0, 0]");
}
