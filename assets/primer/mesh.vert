#version 450
layout(location = 0) in vec3 inPos;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec2 inUV;
layout(location = 3) in vec3 inColor;
layout(location = 4) in vec4 inTangent;
layout(binding = 0) uniform UBO { mat4 projection; mat4 view; mat4 model; vec4 lightPos; vec4 viewPos; } ubo;
layout(push_constant) uniform PushConstants { mat4 transform; vec3 offset; float scale; } pushConstants;
layout(location = 0) out vec3 outNormal;
layout(location = 1) out vec3 outColor;
layout(location = 2) out vec2 outUV;
layout(location = 3) out vec3 outViewVec;
layout(location = 4) out vec3 outLightVec;
layout(location = 5) out vec3 outWorldPos;
void main() {
  outUV = inUV;
  outColor = inColor;
  vec4 worldPos = ubo.model * vec4(inPos * pushConstants.scale + pushConstants.offset, 1.0);
  outWorldPos = worldPos.xyz;
  outNormal = mat3(ubo.model) * inNormal;
  outLightVec = ubo.lightPos.xyz - worldPos.xyz;
  outViewVec = -worldPos.xyz;
  gl_Position = ubo.projection * ubo.view * ubo.model * vec4(inPos.xyz, 1.0);
}
