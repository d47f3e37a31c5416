---
# centimetres
body:
  height: 171.5
  "waist": '80'  # at the navel
  arm_pose_angle: +45.0
other:
  - 1
