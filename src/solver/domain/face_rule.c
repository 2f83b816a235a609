#include "solver/device/backend.h"
#include "solver/device/points.h"
#include "solver/face_group.h"

status face_rule_of(int order, face_rule *out, error *err) {
  backend b;
  TRY(backend_choose("reference", order, PRECISION_DOUBLE, &b, err));
  out->count = (order + 1) * (order + 1);
  points_call(b.points, "face_rule",
              (points_argument[]){{"on_face", out->on_face}, {"weights", out->weights}, {"times", out->times}, {0}});
  return OK;
}
