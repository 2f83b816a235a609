// A cube of 1 km (group 1) that is periodic along x, y and z.
// gmsh -3 periodic_cube.geo
SetFactory("OpenCASCADE");
length = 1000;
Box(1) = {0, 0, 0, length, length, length};
Periodic Surface{2} = {1} Translate{length, 0, 0};
Periodic Surface{4} = {3} Translate{0, length, 0};
Periodic Surface{6} = {5} Translate{0, 0, length};

Physical Volume("rock", 1) = {1};
Physical Surface("seams", 106) = {1:6};

Mesh.MeshSizeMin = 300;
Mesh.MeshSizeMax = 300;
Mesh.MshFileVersion = 4.1;
