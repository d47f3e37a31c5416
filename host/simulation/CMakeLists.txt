sateen_library(sateen_simulation
  SOURCES api.cpp device_choice.cpp device_memory.cpp device_state.cpp engine.cpp engine_state.cpp engine_steering.cpp
          checkpoint.cpp convergence.cpp sections.cpp verdict.cpp world_group_inspection.cpp
          materials.cpp movers.cpp pace.cpp world_group.cpp world_group_state.cpp world_group_steering.cpp
          world_progress.cpp engine_changes.cpp engine_particles.cpp transplant.cpp
  LINK sateen_model sateen_cpu sateen_cuda sateen_io)
