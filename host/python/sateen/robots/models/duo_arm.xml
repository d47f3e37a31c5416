<!-- A six-jointed arm with a parallel gripper and a camera on its wrist. With all joints at 0 it stands upright. -->
<mujoco model="duo arm">
  <compiler angle="radian"/>
  <option integrator="implicitfast"/>
  <default>
    <joint armature="0.05"/>
    <geom rgba="0.88 0.88 0.86 1" density="500" contype="1" conaffinity="0"/>
    <position kp="1500" dampratio="1" forcerange="-60 60" inheritrange="1"/>
    <default class="hub">
      <geom type="cylinder" zaxis="0 1 0" rgba="0.16 0.36 0.52 1" contype="0"/>
    </default>
    <default class="finger">
      <joint type="slide" range="0 0.035" armature="0.2"/>
      <geom type="box" size="0.009 0.004 0.035" rgba="0.15 0.15 0.16 1" friction="1.2" conaffinity="1"/>
      <position kp="600" forcerange="-20 20"/>
    </default>
  </default>
  <worldbody>
    <body name="base">
      <geom type="cylinder" size="0.06 0.02" pos="0 0 0.02" rgba="0.15 0.15 0.16 1" contype="0"/>
      <body name="turret" pos="0 0 0.14" gravcomp="1">
        <joint name="waist" axis="0 0 1" range="-3 3"/>
        <geom type="cylinder" size="0.04 0.05" pos="0 0 -0.05" contype="0"/>
        <body name="upper_arm" gravcomp="1">
          <joint name="shoulder" axis="0 1 0" range="-1.5 1.7"/>
          <geom class="hub" size="0.042 0.046"/>
          <geom type="capsule" size="0.028" fromto="0 0 0 0 0 0.34"/>
          <body name="forearm" pos="0 0 0.34" gravcomp="1">
            <joint name="elbow" axis="0 1 0" range="0.05 2.8"/>
            <geom class="hub" size="0.036 0.038"/>
            <geom type="capsule" size="0.023" fromto="0 0 0 0 0 0.28"/>
            <body name="cuff" pos="0 0 0.34" gravcomp="1">
              <joint name="forearm_roll" axis="0 0 1" range="-3 3"/>
              <geom type="cylinder" size="0.026 0.02" pos="0 0 -0.04" contype="0"/>
              <body name="wrist" gravcomp="1">
                <joint name="wrist_pitch" axis="0 1 0" range="-2.1 2.1"/>
                <geom class="hub" size="0.028 0.03"/>
                <body name="hand" pos="0 0 0.07" gravcomp="1">
                  <joint name="wrist_roll" axis="0 0 1" range="-3.1 3.1"/>
                  <geom type="cylinder" size="0.022 0.02" pos="0 0 -0.03" contype="0"/>
                  <geom name="palm" type="box" size="0.018 0.048 0.014"/>
                  <site name="tool" pos="0 0 0.085" size="0.003" group="4"/>
                  <camera name="wrist" pos="-0.06 0 -0.01" xyaxes="0 -1 0 -0.91 0 0.42" fovy="70"/>
                  <body name="finger_a" pos="0 0.004 0.05" gravcomp="1">
                    <joint name="finger_a" class="finger" axis="0 1 0"/>
                    <geom name="finger_a" class="finger"/>
                  </body>
                  <body name="finger_b" pos="0 -0.004 0.05" gravcomp="1">
                    <joint name="finger_b" class="finger" axis="0 -1 0"/>
                    <geom name="finger_b" class="finger"/>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position name="waist" joint="waist"/>
    <position name="shoulder" joint="shoulder"/>
    <position name="elbow" joint="elbow"/>
    <position name="forearm_roll" joint="forearm_roll" kp="200"/>
    <position name="wrist_pitch" joint="wrist_pitch" kp="200"/>
    <position name="wrist_roll" joint="wrist_roll" kp="200"/>
    <position name="finger_a" joint="finger_a" class="finger"/>
    <position name="finger_b" joint="finger_b" class="finger"/>
  </actuator>
</mujoco>
