#include "observers/selections.h"

const fingerprint_part of_selections = {"of_fields", "another output.volume, output.surface or output.maps", true};

void sign_selection(signature *into, const mesh *m, const selection *chosen, const char *key) {
  for (int64_t i = 0; i < chosen->count; i++) {
    const local_index side = chosen->of_sides ? chosen->items[i] : CELL_FACES * chosen->items[i];
    signer s = signer_of(into, side_key(m, side));
    sign_text(&s, key);
  }
}
