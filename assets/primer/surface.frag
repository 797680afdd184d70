#version 450
layout(set = 1, binding = 0) uniform sampler2D samplerColorMap;
layout(set = 1, binding = 1) uniform samplerCube environmentMap;
layout(location = 0) in vec3 inNormal;
layout(location = 1) in vec3 inColor;
layout(location = 2) in vec2 inUV;
layout(location = 3) in vec3 inViewVec;
layout(location = 4) in vec3 inLightVec;
layout(location = 0) out vec4 outFragColor;
layout(constant_id = 0) const float ALPHA_CUTOFF = 0.5;
void main() {
  vec4 color = texture(samplerColorMap, inUV) * vec4(inColor, 1.0);
  if (color.a < ALPHA_CUTOFF) discard;
  vec3 N = normalize(inNormal);
  vec3 L = normalize(inLightVec);
  vec3 V = normalize(inViewVec);
  vec3 R = reflect(-L, N);
  vec3 ambient = textureLod(environmentMap, N, 4.0).rgb * 0.1;
  vec3 diffuse = max(dot(N, L), 0.0) * color.rgb;
  float specular = pow(max(dot(R, V), 0.0), 32.0);
  outFragColor = vec4(ambient + diffuse + vec3(specular), 1.0);
}
