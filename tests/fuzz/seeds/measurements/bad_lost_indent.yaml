body:
  height: 171.5
waist: 80
  hips: 100
