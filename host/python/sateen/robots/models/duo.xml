<!-- Two arms that face each other across a table. -->
<mujoco model="duo">
  <compiler angle="radian"/>
  <option integrator="implicitfast"/>
  <asset>
    <model name="arm" file="duo_arm.xml"/>
  </asset>
  <worldbody>
    <geom name="table" type="box" size="0.65 0.5 0.02" pos="0 0 -0.02" rgba="0.8 0.74 0.62 1"/>
    <camera name="top" pos="0 0 0.9" fovy="50"/>
    <camera name="front" pos="0 -0.75 0.55" xyaxes="1 0 0 0 0.55 0.83" fovy="50"/>
    <body name="left" pos="-0.5 0 0">
      <attach model="arm" body="base" prefix="left_"/>
    </body>
    <body name="right" pos="0.5 0 0" quat="0 0 0 1">
      <attach model="arm" body="base" prefix="right_"/>
    </body>
  </worldbody>
</mujoco>
