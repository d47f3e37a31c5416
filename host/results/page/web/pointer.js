// Turns mouse and touch into moves of the camera, or of a hand that drags cloth.

// `hand` has grab(place), which says whether it caught anything, move(place) and release().
export function followPointers(canvas, view, hand) {
  const places = new Map();
  let holding = false;

  function placeOf(event) {
    const box = canvas.getBoundingClientRect();
    const x = event.clientX - box.left - box.width / 2;
    const y = box.top + box.height / 2 - event.clientY;
    return [(2 * x) / box.height, (2 * y) / box.height];
  }

  function letGo() {
    if (holding) hand.release();
    holding = false;
  }

  function pinch(from, to, other) {
    const apart = ([x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 0.01);
    view.camera.pan((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
    view.camera.zoom(apart(to) / apart(from));
  }

  const pans = (event) => event.shiftKey || event.buttons > 1;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    places.set(event.pointerId, placeOf(event));
    letGo();
    if (hand && places.size === 1 && !pans(event)) holding = hand.grab(placeOf(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    const from = places.get(event.pointerId);
    if (!from) return;
    const to = placeOf(event);
    places.set(event.pointerId, to);
    if (holding) hand.move(to);
    else if (places.size > 1) pinch(from, to, [...places.values()].find((place) => place !== to));
    else if (pans(event)) view.camera.pan(to[0] - from[0], to[1] - from[1]);
    else view.camera.orbit(to[0] - from[0], to[1] - from[1]);
    view.redraw();
  });

  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      places.delete(event.pointerId);
      letGo();
    });
  }

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
    view.camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)));
    view.redraw();
  }, { passive: false });

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
