// The text of each program: its vertex shader, and its fragment shader.

export const PAINT = {
  plain: 0, check: 1, image: 2, strain: 3, panels: 4, chart: 5, dyed: 6, printed: 7, solid: 8, ball: 9,
};
export const ATTRIBUTE = { position: 0, normal: 1, strain: 2, uv: 3, dye: 4, panel: 5, chart: 6 };
export const UNITS = { shadowMap: 0, picture: 1, print: 2 };

const LIGHTING = `
uniform highp sampler2DShadow shadowMap;
uniform mat4 lampMatrix;
uniform vec3 lamp, eye, up;
uniform float blur;  // m: of a shadow's edge
uniform float shadowRadius;  // m: of what the map covers, or 0 without shadows
out vec4 pixel;

// How much of the lamp a point sees. The taps lie in the surface's own plane, so that it does not shade itself.
float lit(vec3 point, vec3 normal, float spread) {
  if (shadowRadius == 0.0) return 1.0;
  vec3 centre = (lampMatrix * vec4(point + 0.7 * blur * normal + 0.3 * blur * lamp, 1)).xyz * 0.5 + 0.5;
  if (max(abs(centre.x - 0.5), abs(centre.y - 0.5)) > 0.5) return 1.0;
  vec3 side = normalize(cross(normal, abs(normal.x) < 0.8 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  vec3 u = mat3(lampMatrix) * side * (0.5 * spread * blur);
  vec3 v = mat3(lampMatrix) * cross(normal, side) * (0.5 * spread * blur);
  float sum = 0.0;
  for (float tap = 0.5; tap < 12.0; tap++) {
    vec3 place = centre + sqrt(tap / 12.0) * (cos(2.39996 * tap) * u + sin(2.39996 * tap) * v);
    sum += textureLod(shadowMap, vec3(place.xy, min(place.z, 0.9999)), 0.0);
  }
  return sum / 12.0;
}

// A warm lamp, a cool sky, and a little light from the eye. Fibres shine at grazing angles, and solids have a gloss.
vec3 shaded(vec3 albedo, vec3 point, vec3 normal, float sheen, float gloss) {
  vec3 view = normalize(eye - point);
  float facing = max(dot(normal, view), 0.0);
  float key = max(dot(normal, lamp), 0.0) * lit(point, normal, 1.0);
  vec3 sky = mix(vec3(0.17, 0.155, 0.14), vec3(0.34, 0.36, 0.4), 0.5 + 0.5 * dot(normal, up));
  vec3 light = sky + vec3(0.86, 0.81, 0.73) * key + 0.24 * facing * facing;
  float highlight = gloss * key * pow(max(dot(normal, normalize(view + lamp)), 0.0), 28.0);
  return (albedo + sheen * pow(1.0 - facing, 3.0) * (0.25 + albedo)) * light + highlight;
}

vec4 onScreen(vec3 colour) { return vec4(pow(max(colour, 0.0), vec3(1.0 / 2.2)), 1); }
`;

const SURFACE_VERTEX = `
layout(location = ${ATTRIBUTE.position}) in vec3 position;
layout(location = ${ATTRIBUTE.normal}) in vec3 normal;
layout(location = ${ATTRIBUTE.strain}) in float strain;
layout(location = ${ATTRIBUTE.uv}) in vec3 uv;  // and the metres in one unit of them
layout(location = ${ATTRIBUTE.dye}) in vec3 dye;
layout(location = ${ATTRIBUTE.panel}) in vec3 panel;
layout(location = ${ATTRIBUTE.chart}) in vec3 chart;
uniform mat4 viewMatrix, pose;
uniform int paint;
uniform vec3 eye;
uniform float lift;  // the share of the way to the eye by which lines come out of their surface
out vec3 vPoint, vOwn, vNormal, vUv, vColour;
out float vStrain;
void main() {
  vPoint = (pose * vec4(position, 1)).xyz;
  vOwn = position;
  vNormal = mat3(pose) * normal / max(length(normal), 1e-30);
  vUv = uv;
  vColour = paint == ${PAINT.panels} ? panel : paint == ${PAINT.chart} ? chart : dye;
  vStrain = strain;
  gl_Position = viewMatrix * vec4(mix(vPoint, eye, lift), 1);
}`;

const SURFACE_FRAGMENT = `${LIGHTING}
uniform int paint;
uniform vec3 colour, ramp[4];
uniform float strainRange;
uniform sampler2D picture, print;
uniform vec2 repeat;  // of the print, in the units of the UVs
in vec3 vPoint, vOwn, vNormal, vUv, vColour;
in float vStrain;
const vec3 UNDYED = vec3(0.85, 0.74, 0.58);

// The share of a pixel that stripes cover, which are centred on whole numbers.
vec2 stripes(vec2 place, float width) {
  vec2 size = max(fwidth(place), 1e-4);
  vec2 from = place + 0.5 * (width - size), to = from + size;
  return (width * (floor(to) - floor(from)) + min(fract(to), width) - min(fract(from), width)) / size;
}

// Threads of 1.5 mm, over and under. They fade before they are too fine for the pixels.
float weave(vec2 metres) {
  vec2 thread = metres / 0.0015;
  vec2 wave = sin(3.14159 * thread);
  return 1.0 + 0.2 * wave.x * wave.y * (1.0 - smoothstep(0.3, 0.8, length(fwidth(thread))));
}

vec3 checked(vec3 ground, vec2 metres) {
  vec2 bands = stripes(metres / 0.08 + 0.25, 0.4), lines = stripes(metres / 0.08 + 0.75, 0.04);
  return mix(ground * (1.15 - 0.3 * (bands.x + bands.y)), UNDYED, 0.3 * (lines.x + lines.y));
}

vec3 albedo(bool isBack) {
  vec2 metres = vUv.xy * vUv.z;
  if (paint == ${PAINT.solid}) return colour;
  if (paint == ${PAINT.ball}) {
    vec3 signs = clamp(vOwn / max(fwidth(vOwn), 1e-9), -1.0, 1.0);
    return mix(colour, UNDYED, 0.5 + 0.5 * signs.x * signs.y * signs.z);
  }
  if (paint == ${PAINT.strain}) {
    float place = 3.0 * clamp(vStrain / strainRange, 0.0, 0.9999);
    return mix(ramp[int(place)], ramp[int(place) + 1], fract(place));
  }
  if (paint == ${PAINT.dyed}) return weave(metres) * colour;
  if (paint == ${PAINT.printed}) return texture(print, vec2(vUv.x, -vUv.y) / repeat).rgb;
  vec3 front = vColour;
  vec3 printed = paint == ${PAINT.image} ? texture(picture, vec2(vUv.x, -vUv.y)).rgb : checked(front, metres);
  if (vUv.z > 0.0 && (paint == ${PAINT.image} || paint == ${PAINT.check})) front = printed;
  return weave(metres) * mix(front, UNDYED, isBack ? 0.22 : 0.0);
}

void main() {
  vec3 facet = normalize(cross(dFdx(vPoint), dFdy(vPoint)));
  vec3 normal = dot(vNormal, vNormal) > 0.01 ? normalize(gl_FrontFacing ? vNormal : -vNormal) : facet;
  if (dot(normal, facet) < -0.5) normal = -normal;
  bool isCloth = paint < ${PAINT.solid};
  pixel = onScreen(shaded(albedo(!gl_FrontFacing), vPoint, normal, isCloth ? 0.3 : 0.0, isCloth ? 0.025 : 0.12));
  // No shadows, so that it can be read against the legend.
  if (paint == ${PAINT.chart}) pixel = onScreen(vColour * (0.45 + 0.55 * abs(dot(normal, normalize(eye - vPoint)))));
}`;

// A square around the point of the plane that is nearest to what is looked at.
const GROUND_VERTEX = `
uniform mat4 viewMatrix;
uniform vec3 centre, normal;
uniform float extent;
out vec3 vPoint;
out vec2 vPlace;
void main() {
  vec3 u = normalize(cross(normal, abs(normal.x) < 0.8 ? vec3(1, 0, 0) : vec3(0, 1, 0))), v = cross(normal, u);
  vPoint = centre + extent * (u * float(2 * (gl_VertexID & 1) - 1) + v * float((gl_VertexID & 2) - 1));
  vPlace = vec2(dot(vPoint, u), dot(vPoint, v));
  gl_Position = viewMatrix * vec4(vPoint, 1);
}`;

const GROUND_FRAGMENT = `${LIGHTING}
uniform vec3 centre, normal, backdrop;
uniform float extent, pitch;
in vec3 vPoint;
in vec2 vPlace;
void main() {
  vec2 cell = vPlace / pitch;
  vec2 away = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
  float line = max(1.0 - min(away.x, away.y), 0.0) * (1.0 - smoothstep(0.05, 0.3, length(fwidth(cell))));
  float shadow = dot(normal, lamp) > 0.0 ? 1.0 - lit(vPoint, normal, 2.0) : 0.0;
  float near = 1.0 - smoothstep(0.15, 1.0, distance(vPoint, centre) / extent);
  vec3 shade = mix(vec3(1), vec3(0.52, 0.54, 0.59), shadow) * (0.92 - 0.08 * line);
  pixel = onScreen(backdrop * mix(vec3(1), shade, near));
}`;

// A card that faces the eye, on which the fragment shader finds a capsule.
const BEAD_VERTEX = `
layout(location = 0) in vec4 start;  // and the radius
layout(location = 1) in vec3 end;
layout(location = 2) in vec3 colour;
uniform mat4 viewMatrix;
uniform vec3 eye;
uniform float leastRadius;  // at a distance of one metre
flat out vec3 vStart, vEnd, vColour, vAlong, vToEye;
flat out float vRadius, vLength;
out vec2 vPlace;  // in radii
void main() {
  vStart = start.xyz;
  vEnd = end;
  vColour = colour;
  vRadius = max(start.w, leastRadius * distance(eye, vStart));
  vToEye = normalize(eye - 0.5 * (vStart + end));
  vec3 seen = end - vStart - vToEye * dot(end - vStart, vToEye);
  vLength = max(length(seen) / vRadius, 1e-3);
  vAlong = normalize(vLength > 1e-3 ? seen : cross(vToEye, abs(vToEye.x) < 0.8 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  float share = float(gl_VertexID & 1);
  vec2 corner = vec2(2.0 * share - 1.0, float((gl_VertexID & 2) - 1));
  vPlace = corner + vec2(share * vLength, 0);
  vec3 offset = vRadius * (corner.x * vAlong + corner.y * cross(vToEye, vAlong));
  gl_Position = viewMatrix * vec4(mix(vStart, end, share) + offset, 1);
}`;

const beadFragment = (declarations, ending) => `${declarations}
uniform mat4 viewMatrix;
flat in vec3 vStart, vEnd, vColour, vAlong, vToEye;
flat in float vRadius, vLength;
in vec2 vPlace;
void main() {
  float along = clamp(vPlace.x, 0.0, vLength);
  vec2 off = vPlace - vec2(along, 0);
  if (dot(off, off) > 1.0) discard;
  vec3 normal = off.x * vAlong + off.y * cross(vToEye, vAlong) + sqrt(1.0 - dot(off, off)) * vToEye;
  vec3 point = mix(vStart, vEnd, along / vLength) + vRadius * normal;
  vec4 clip = viewMatrix * vec4(point, 1);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  ${ending}
}`;

export const SHADERS = {
  surface: [SURFACE_VERTEX, SURFACE_FRAGMENT],
  surfaceDepth: [SURFACE_VERTEX, "void main() {}"],
  wire: [SURFACE_VERTEX, "out vec4 pixel; void main() { pixel = vec4(0.06, 0.05, 0.05, 0.3); }"],
  ground: [GROUND_VERTEX, GROUND_FRAGMENT],
  beads: [BEAD_VERTEX, beadFragment(LIGHTING, "pixel = onScreen(shaded(vColour, point, normal, 0.0, 0.2));")],
  beadsDepth: [BEAD_VERTEX, beadFragment("", "")],
};
