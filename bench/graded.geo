// Rock, 12 by 12 by 8 km, with cells that grow from 50 m at a source 2 km down. About 60,000 cells.
SetFactory("OpenCASCADE");
Box(1) = {-6000, -6000, -8000, 12000, 12000, 8000};
Field[1] = MathEval;
Field[1].F = "50 + 0.104 * sqrt(x^2 + y^2 + (z + 2000)^2)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Physical Volume(1) = {1};
Physical Surface(101) = {6};
Physical Surface(105) = {1:5};
