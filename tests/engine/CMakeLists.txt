sateen_test(engine_test
  SOURCES
    api_test.cpp
    bindings_test.cpp
    bodies_test.cpp
    certified_contact_test.cpp
    conservation_test.cpp
    contact_test.cpp
    convergence_test.cpp
    crossing_test.cpp
    cusick_test.cpp
    fabric_test.cpp
    leaps_test.cpp
    motion_test.cpp
    pack_test.cpp
    panels_test.cpp
    particle_contact_test.cpp
    real_garments_test.cpp
    repeatability_test.cpp
    self_crossing_test.cpp
    sewing_test.cpp
    sleep_test.cpp
    stability_test.cpp
    verdict_test.cpp
    wind_test.cpp
    wrinkle_test.cpp
  LINK sateen_test_support sateen_checked_cuda)
sateen_test(steering_test SOURCES free_bodies_test.cpp steering_test.cpp LINK sateen_test_support sateen_checked_cuda)
