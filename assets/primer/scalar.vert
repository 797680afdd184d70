#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : enable
// One component at a time, as compilers for general languages do.
struct Matrix { vec4 x_axis; vec4 y_axis; vec4 z_axis; vec4 w_axis; };
struct Camera { Matrix projection; Matrix view; };
layout(binding = 0) uniform Wrapper { Camera camera; } ubo;
layout(location = 0) in vec3 in_pos;
layout(location = 1) in vec3 in_normal;
layout(location = 0) out vec3 out_normal;
vec4 scale(vec4 a, float b) { return vec4(a.x * b, a.y * b, a.z * b, a.w * b); }
vec4 add(vec4 a, vec4 b) { return vec4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }
vec4 apply(Matrix m, vec4 v) {
  return add(add(add(scale(m.x_axis, v.x), scale(m.y_axis, v.y)), scale(m.z_axis, v.z)), scale(m.w_axis, v.w));
}
void main() {
  gl_Position = apply(ubo.camera.projection, apply(ubo.camera.view, vec4(in_pos, 1.0)));
  float inverse = 1.0 / sqrt(in_normal.x * in_normal.x + in_normal.y * in_normal.y + in_normal.z * in_normal.z);
  out_normal = vec3(in_normal.x * inverse, in_normal.y * inverse, in_normal.z * inverse);
}
