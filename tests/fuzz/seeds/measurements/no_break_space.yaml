body:
  height: 171.5
