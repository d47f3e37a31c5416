// A world's fields.
#include "host/model/world_parts.h"

namespace sateen {

void add_pushes(Model& model, const WorldParts& parts) {
  model.worlds.back().fields.count = size_of(parts.scene.fields);
  for (const ForceField& field : parts.scene.fields) {
    model.pushes.fields.push_back({field.start, field.end, vec_cast<float>(field.centre),
                                   vec_cast<float>(normalized(field.direction)), static_cast<float>(field.strength),
                                   static_cast<float>(1 / field.reach), static_cast<FieldKind>(field.shape)});
  }
}

void shift_pushes(Model& own, const Starts& starts) {
  own.worlds[0].fields.first = size_of(starts.before.pushes.fields);
}

}  // namespace sateen
