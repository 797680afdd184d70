#version 450
layout(local_size_x = 64) in;
struct Particle { vec4 pos; vec4 velocity; };
layout(std430, binding = 0) buffer Buffer { uint counter; Particle particles[]; };
layout(binding = 1, rgba8) uniform writeonly image2D outputImage;
void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= counter) return;
  particles[index].pos += particles[index].velocity * 0.01;
  barrier();
  atomicAdd(counter, 1u);
  imageStore(outputImage, ivec2(gl_GlobalInvocationID.xy), particles[index].pos);
}
