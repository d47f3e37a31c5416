// The kernels that observe worlds, as part of kernels/kernel_list.h.
#pragma once

#define SATEEN_SENSOR_KERNELS(WIDE, NARROW) \
  NARROW(project_vertices)                  \
  NARROW(smooth_normals)                    \
  NARROW(draw_planes)                       \
  NARROW(draw_facets)                       \
  NARROW(draw_bands)                        \
  NARROW(shade_pixels)                      \
  NARROW(trace_flow)                        \
  NARROW(match_stereo)                      \
  NARROW(count_cloth_pixels)                \
  NARROW(pick_points)                       \
  NARROW(project_key_points)                \
  NARROW(hide_key_points)                   \
  NARROW(bound_covers)                      \
  NARROW(mark_covers)                       \
  NARROW(fill_covers)                       \
  NARROW(count_covers)                      \
  NARROW(measure_covers)
