#version 450
struct Light { vec4 position; vec3 color; float radius; };
layout(binding = 0) uniform Params { Light lights[4]; int count; float exposure; } params;
layout(binding = 1) uniform sampler2D shadowMap;
layout(location = 0) in vec4 shadowCoord;
layout(location = 0) out vec4 fragColor;
float visibility(vec2 uv, float depth) {
  vec2 texelSize = 1.0 / vec2(textureSize(shadowMap, 0));
  return texture(shadowMap, uv + texelSize).r < depth && depth > 0.0 ? 0.25 : 1.0;
}
void main() {
  vec3 result = vec3(0.0);
  for (int i = 0; i < params.count; i++) {
    float dist = length(params.lights[i].position.xyz - shadowCoord.xyz);
    if (dist > params.lights[i].radius) {
      result *= 0.5;
    } else {
      result += params.lights[i].color * visibility(shadowCoord.xy / shadowCoord.w, dist);
    }
  }
  fragColor.rgb = mix(result, vec3(1.0) - exp(-result * params.exposure), clamp(sin(result.x), 0.0, 1.0));
  fragColor.a = 1.0;
}
