body:
  height: 1.715
