// Rock under air, 3 km wide, for bench/compare. At the ground the air's steps are eight times as long as the rock's, so
// it takes most of the cells to have half of the updates.
SetFactory("OpenCASCADE");
Box(1) = {-1500, -1500, -1500, 3000, 3000, 1500};
Box(2) = {-1500, -1500, 0, 3000, 3000, 1000};
BooleanFragments{ Volume{1, 2}; Delete; }{}
Field[1] = MathEval;
Field[1].F = "max(100, 100 - 0.5 * z)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Physical Volume(1) = {1};
Physical Volume(2) = {2};
Physical Surface(105) = Abs(CombinedBoundary{ Volume{1, 2}; });
