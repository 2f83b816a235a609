// Rock with a round hill 400 m high at the origin (group 1), under air (group 2). Every outer face absorbs.
// gmsh -3 hill.geo
SetFactory("OpenCASCADE");
half = 2000; depth = 2500; sky = 1000;
height = 400; foot = 1200;

// The hill is the cap of a sphere.
radius = (foot^2 + height^2) / (2 * height);
Sphere(1) = {0, 0, height - radius, radius, Asin(1 - height / radius), Pi / 2};
Box(2) = {-half, -half, -depth, 2 * half, 2 * half, depth};
BooleanUnion(3) = {Volume{2}; Delete;}{Volume{1}; Delete;};
Box(4) = {-half, -half, -depth, 2 * half, 2 * half, depth + sky};
BooleanDifference(5) = {Volume{4}; Delete;}{Volume{3};};
BooleanFragments{Volume{3, 5}; Delete;}{}

Physical Volume("rock", 1) = {3};
Physical Volume("air", 2) = {5};
Physical Surface("outside", 105) = Abs(CombinedBoundary{Volume{3, 5};});

Mesh.MeshSizeMin = 470;
Mesh.MeshSizeMax = 470;
Mesh.OptimizeThreshold = 0.45;
Mesh.MshFileVersion = 4.1;
