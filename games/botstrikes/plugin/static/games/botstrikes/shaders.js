// The GLSL programs. Colours come in as sRGB, and are lit as their squares.

import { PATTERNS } from "./patterns.js";
import { SUN, Trim } from "./scenery.js";

/** The shapes of sprites. */
export const Shape = { puff: 0, disc: 1, star: 2 };

const COMMON = `#version 300 es
precision highp float;
precision mediump sampler2DArray;
precision highp sampler2DShadow;
uniform mat4 camera, sunCamera;
uniform vec3 eye, boundsMin, boundsSize;
uniform vec4 flash; // where a gun is lighting things, and how much
uniform sampler2DArray patterns;
uniform sampler2DShadow shadows;
uniform sampler2D relief;
const vec3 SUN = vec3(${SUN}), HAZE = vec3(.86, .87, .86);
const float CLOUD = ${PATTERNS.indexOf("cloud")}.;
`;

const LIGHT = `
out vec4 pixel;

float sunlight(vec3 at, vec3 normal) {
  float texel = 1. / float(textureSize(shadows, 0).x);
  vec3 p = (sunCamera * vec4(at + normal * length(boundsSize) * texel * 1.6, 1)).xyz * .5 + .5;
  vec3 a = vec3(.9, .35, 0) * texel, b = vec3(-.35, .9, 0) * texel;
  return (texture(shadows, p + a) + texture(shadows, p - a) + texture(shadows, p + b) + texture(shadows, p - b)) / 4.;
}

float skylight(vec3 at, vec3 normal) {
  vec2 around = texture(relief, (at.xz + normal.xz * .9 - boundsMin.xz) / boundsSize.xz).rg * boundsSize.y
    + boundsMin.y - at.y;
  return 1. - .34 * smoothstep(0., 1.6, around.x) - .3 * smoothstep(0., 4., around.y);
}

vec4 lit(vec3 color, vec3 at, vec3 normal, float gloss) {
  float facing = dot(normal, SUN), sun = facing > 0. ? sunlight(at, normal) : 0.;
  vec3 bounce = vec3(.76, .6, .48) + .12 * normal.x, sky = vec3(.48, .5, .72);
  vec3 light = mix(bounce, sky, normal.y * .5 + .5) * skylight(at, normal) + vec3(1.2, 1.02, .7) * sun * facing;
  vec3 toFlash = flash.xyz - at;
  light += vec3(1, .66, .3) * flash.w / (1. + dot(toFlash, toFlash));
  vec3 linear = color * color * light;
  if (gloss > 0.) {
    vec3 toEye = normalize(eye - at);
    linear += gloss * (sun * pow(max(dot(normal, normalize(SUN + toEye)), 0.), 24.)
      + sky * .3 * pow(1. - abs(dot(normal, toEye)), 3.) * (normal.y + 1.));
  }
  linear = linear * 1.18 / (1. + .42 * linear);
  return vec4(mix(sqrt(linear), HAZE, 1. - exp(-distance(at, eye) * .0028)), 1);
}
`;

/** @type {(vertex: string, fragment: string) => [string, string]} */
const program = (vertex, fragment) => [COMMON + vertex, COMMON + LIGHT + fragment];

const SOLID_VERTEX = `
layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec3 aColor;
layout(location = 3) in vec4 aFace;
layout(location = 4) in vec2 aStyle;
out vec3 at;
out vec2 onFace;
flat out vec3 normal, paint;
flat out vec2 faceSize, style;
void main() {
  at = aPosition; normal = aNormal; paint = aColor; onFace = aFace.xy; faceSize = aFace.zw; style = aStyle;
  gl_Position = camera * vec4(at, 1);
}`;

export const SHADOW = program(SOLID_VERTEX, "void main() { pixel = vec4(1); }");

export const SOLIDS = program(
  SOLID_VERTEX,
  `
in vec3 at;
in vec2 onFace;
flat in vec3 normal, paint;
flat in vec2 faceSize, style;
float blur; // metres that a pixel covers

float under(float x, float limit) { return smoothstep(blur, -blur, x - limit); }

vec3 crate(vec3 color, float edge, float grain) {
  vec2 middle = onFace - faceSize / 2.;
  float brace = abs(dot(middle, normalize(vec2(faceSize.y, -faceSize.x))));
  float fromBeam = min(edge - .14, max(faceSize.x, faceSize.y) < 3.2 ? brace - .07 : 1.);
  return mix(color * (.68 + .26 * smoothstep(0., .09, fromBeam)), paint * (1.02 + .3 * grain), under(fromBeam, 0.));
}

// A plinth, a cornice, and a row of shuttered windows out of reach.
vec3 building(vec3 color, float grain) {
  float fromTop = faceSize.y - onFace.y;
  vec3 stone = mix(paint, vec3(.9, .85, .74), .6) * (.86 + .26 * grain);
  color *= 1. - .16 * smoothstep(1.6, .4, onFace.y + grain) - .26 * smoothstep(.7, .3, fromTop);
  color = mix(color, mix(color, vec3(.42, .38, .34), .5), under(onFace.y, .62));
  color = mix(color, stone, max(under(fromTop, .34), under(abs(onFace.y - .66), .04)));
  float bays = floor(faceSize.x / 3.6);
  if (bays < 1. || faceSize.y < 4.9) return color;
  float bay = faceSize.x / bays;
  vec2 p = vec2(abs(mod(onFace.x, bay) - bay / 2.), onFace.y - 3.75);
  float window = p.y > .25 ? length(p - vec2(0, .25)) - .45 : max(p.x - .45, -p.y - .55);
  vec3 shutter = mix(vec3(.2, .36, .45), vec3(.27, .38, .27), step(paint.b * 2., paint.r));
  shutter *= (1. + .16 * sin(p.y * 60.) * smoothstep(.04, .01, blur)) * (1. - .5 * under(p.x, .015))
    * (.5 + .5 * smoothstep(0., -.16, window));
  color *= 1. - .22 * under(p.x, .6) * smoothstep(-.95, -.65, p.y) * step(p.y, -.6);
  color = mix(color, stone, max(under(window, .11), under(p.x, .64) * under(abs(p.y + .62), .06)));
  return mix(color, shutter, under(window, 0.));
}

void main() {
  int trim = int(style.y);
  bool level = abs(normal.y) > .5;
  vec2 flat2 = level ? at.xz : vec2(abs(normal.x) > .5 ? at.z : at.x, at.y);
  vec2 texel = texture(patterns, vec3(trim == ${Trim.stencil} ? onFace / faceSize : flat2 / 2., style.x)).rg;
  float grain = texture(patterns, vec3(flat2 / 17., CLOUD)).r;
  blur = length(fwidth(onFace)) * .5;
  if (trim == ${Trim.stencil} && texel.g < .5) discard;
  vec3 color = mix(paint, vec3(.8, .75, .66), trim == ${Trim.stencil} ? 0. : texel.g)
    * texel.r * 2. * (.87 + .26 * grain);
  vec2 edges = min(onFace, faceSize - onFace);
  if (trim == ${Trim.crate}) color = crate(color, min(edges.x, edges.y), grain);
  if (trim == ${Trim.building} && !level) color = building(color, grain);
  if (!level && trim != ${Trim.stencil}) color *= 1. + .12 * under(faceSize.y - onFace.y, .035);
  pixel = lit(color, at, normal, 0.);
}`,
);

// Figures and weapons are boxes with rounded edges.
export const BLOCKS = program(
  `
layout(location = 0) in vec3 aCorner;
layout(location = 1) in vec3 aBulge;
layout(location = 2) in vec3 aOrigin;
layout(location = 3) in vec3 aForward;
layout(location = 4) in vec3 aUp;
layout(location = 5) in vec4 aSize; // and the radius of the edges
layout(location = 6) in vec3 aColor;
out vec3 at, normal;
flat out vec3 paint;
void main() {
  mat3 frame = mat3(aForward, aUp, cross(aForward, aUp));
  at = aOrigin + frame * (aCorner * (aSize.xyz / 2. - aSize.w) + aBulge * aSize.w);
  normal = frame * aBulge; paint = aColor;
  gl_Position = camera * vec4(at, 1);
}`,
  `
uniform float nearness; // a weapon in hand is lit as if it were this much nearer, so never from inside a wall
in vec3 at, normal;
flat in vec3 paint;
void main() { pixel = lit(paint, mix(at, eye, nearness), normalize(normal), .16); }`,
);

// Sprites have premultiplied colours, so one with no alpha adds light.
export const SPRITES = program(
  `
layout(location = 0) in vec2 aCorner;
layout(location = 1) in vec3 aOrigin;
layout(location = 2) in vec3 aAcross;
layout(location = 3) in vec3 aAlong;
layout(location = 4) in vec4 aColor;
layout(location = 5) in float aShape;
out vec2 p;
flat out vec4 paint;
flat out int shape;
void main() {
  p = aCorner; paint = aColor; shape = int(aShape);
  gl_Position = camera * vec4(aOrigin + aAcross * p.x + aAlong * p.y, 1);
}`,
  `
in vec2 p;
flat in vec4 paint;
flat in int shape;
void main() {
  float r = length(p);
  if (shape == ${Shape.star}) r /= .4 + .6 * pow(abs(cos(atan(p.y, p.x) * 2.5)), 6.);
  pixel = paint * (1. - smoothstep(shape == ${Shape.disc} ? .6 : 0., 1., r));
}`,
);

export const SKY = program(
  `
layout(location = 0) in vec2 aCorner;
uniform vec3 forward, right, up;
out vec3 ray;
void main() {
  ray = forward + right * aCorner.x + up * aCorner.y;
  gl_Position = vec4(aCorner, 1, 1);
}`,
  `
uniform float seconds;
in vec3 ray;
void main() {
  vec3 way = normalize(ray);
  float height = max(way.y, 0.), sun = max(dot(way, SUN), 0.);
  vec3 color = mix(HAZE, vec3(.2, .47, .86), 1. - exp(-height * 3.6));
  vec2 p = way.xz / (height + .22) * .2 + seconds * .002;
  float cloud = texture(patterns, vec3(p, CLOUD)).r, lee = texture(patterns, vec3(p + SUN.xz * .025, CLOUD)).r;
  color = mix(color, mix(vec3(1, .98, .94), vec3(.78, .81, .89), smoothstep(.55, .85, lee)),
    smoothstep(.48, .66, cloud) * smoothstep(0., .15, height));
  pixel = vec4(color + vec3(1, .85, .55) * (.3 * pow(sun, 14.) + pow(sun, 900.) * 1.5), 1);
}`,
);
